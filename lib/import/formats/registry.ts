import { compose } from './compose';
import { cri } from './cri';
import { dockerJson } from './docker-json';
import type { SavedFormat } from './format';
import { journal } from './journal';
import { kubectlPrefix, kubectlTimestamps, shortTimestamps } from './kubectl-logs';
import { stern } from './stern';
import { sternJson } from './stern-json';

/** The first that a sample proves is taken off, and then the search starts again. */
export const savedFormats: SavedFormat[] = [
  sternJson,
  ...stern,
  compose,
  kubectlPrefix,
  dockerJson,
  cri,
  kubectlTimestamps,
  shortTimestamps,
  journal,
];
