import { compose } from './compose';
import { cri } from './cri';
import { dockerJson } from './docker-json';
import type { SavedFormat } from './format';
import { journal } from './journal';
import { kubectlPrefix, kubectlTimestamps, shortTimestamps } from './kubectl-logs';
import { stern } from './stern';

/** The first that a sample proves is taken off, and then the search starts again. */
export const savedFormats: SavedFormat[] = [
  ...stern,
  compose,
  kubectlPrefix,
  dockerJson,
  cri,
  kubectlTimestamps,
  shortTimestamps,
  journal,
];
