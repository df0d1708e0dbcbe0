import { InvalidArgumentError, Option } from 'commander';
import type { Route } from '../../lib/observations/observation';
import { parseGoDuration } from '../../lib/parse/duration';
import { parseMoment, parseSince } from '../../lib/parse/time-range';
import type { OwnAccount } from '../cluster/post';
import type { ListenFlags } from './listen-flags';

export interface SourceFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string[];
  all?: boolean;
  metricsAccount?: OwnAccount;
  metricsTokenFile?: string;
  prometheus?: URL;
  prometheusTokenFile?: string;
  prometheusCaFile?: string;
  config?: string;
  stacks?: boolean;
  reach?: Route[];
  demo?: boolean;
  replay?: string;
}

export interface ServeFlags extends SourceFlags, ListenFlags {
  dataDir?: string;
}

export interface ExportFlags extends SourceFlags {
  output: string;
  force?: boolean;
  dataDir?: string;
  at?: number;
}

export interface StatusFlags extends SourceFlags {
  json?: boolean;
  dataDir?: string;
  at?: number;
}

export interface IncidentsFlags extends SourceFlags {
  json?: boolean;
  dataDir?: string;
  /** As typed, since a duration counts back from the end of the range. */
  since?: string;
  until?: number;
}

/** Durations are in milliseconds. */
export interface WaitFlags extends SourceFlags {
  json?: boolean;
  timeout: number;
  hold: number;
}

export interface CheckFlags extends SourceFlags {
  json?: boolean;
  filename?: string[];
  dataDir?: string;
}

export interface ExplainFlags {
  json?: boolean;
  firstWork?: string;
}

const routes: Route[] = ['pod-ip', 'proxy', 'port-forward'];
const clusterOnly = [
  'kubeconfig',
  'context',
  'all',
  'config',
  'stacks',
  'metricsAccount',
  'metricsTokenFile',
  'prometheus',
  'reach',
];

/** Where the data comes from. Every command that reads a cluster or a recording takes these. */
export function sourceOptions(): Option[] {
  return [
    new Option('--kubeconfig <file>', 'default: $KUBECONFIG, then ~/.kube/config').argParser(notEmpty),
    new Option('--context <name>', 'the kubeconfig context to use').argParser(notEmpty),
    new Option('-n, --namespace <name>', 'only this namespace; repeatable').argParser(addNamespace),
    new Option('--all', 'list every workload, not only controllers'),
    new Option('--config <file>', 'settings for workloads that you cannot annotate').argParser(notEmpty),
    new Option('--no-stacks', 'never take a goroutine dump from a hung pod'),
    new Option('--metrics-account <ns/name>', "the service account that reads pods' secured /metrics")
      .argParser(parseAccount)
      .conflicts('metricsTokenFile'),
    new Option('--metrics-token-file <file>', 'a token of your own for that').argParser(notEmpty),
    new Option('--prometheus <url>', 'read metrics and their past from it (default: look for one)').argParser(
      parseUrl,
    ),
    new Option('--prometheus-token-file <file>', 'its bearer token').argParser(notEmpty),
    new Option('--prometheus-ca-file <file>', 'the CA that signed its certificate').argParser(notEmpty),
    new Option('--reach <route>', `reach pods only by ${routes.join(', ')}; repeatable`).argParser(addRoute),
    new Option('--demo', 'use the recording that ships with whyz').conflicts([...clusterOnly, 'replay']),
    new Option('--replay <file>', 'use a recording or a bundle').argParser(notEmpty).conflicts(clusterOnly),
  ];
}

export function dataDirOption(): Option {
  return new Option(
    '--data-dir <folder>',
    "where history is kept (default: the platform's state folder)",
  ).argParser(notEmpty);
}

export function exportOptions(): Option[] {
  return [
    new Option('-o, --output <file>', 'the recording to write').argParser(notEmpty).makeOptionMandatory(),
    new Option('--force', 'replace the file if it exists'),
    new Option('--at <time>', 'the RFC 3339 time at which the recording opens').argParser(parseTime),
    dataDirOption(),
  ];
}

export function statusOptions(): Option[] {
  return [new Option('--at <time>', 'answer as of this RFC 3339 time').argParser(parseTime), dataDirOption()];
}

export function incidentsOptions(): Option[] {
  return [
    new Option(
      '--since <when>',
      'a duration such as 12h or 7d, or an RFC 3339 time (default: 24h, or all of a recording)',
    ).argParser(checkSince),
    new Option(
      '--until <time>',
      'an RFC 3339 time, from which a duration counts back (default: now)',
    ).argParser(parseTime),
    dataDirOption(),
  ];
}

export function checkOptions(): Option[] {
  return [
    new Option(
      '-f, --filename <path...>',
      'as if these manifests were applied; a folder, or - for standard input',
    ),
    dataDirOption(),
    ...sourceOptions().filter((option) => !['demo', 'replay'].includes(option.name())),
  ];
}

/** A gate needs a live cluster, and is told which workload to watch. */
export function waitOptions(): Option[] {
  return [
    new Option('--timeout <duration>', 'give up after this long')
      .default(600_000, '10m')
      .argParser(parseTimeout),
    new Option('--hold <duration>', 'how long it must keep working')
      .default(10_000, '10s')
      .argParser(parseDuration),
    ...sourceOptions().filter((option) => !['demo', 'replay', 'all'].includes(option.name())),
  ];
}

function parseTime(text: string): number {
  const at = parseMoment(text);
  if (at === null)
    throw new InvalidArgumentError('Use an RFC 3339 time with its zone, such as 2026-03-14T03:00:00Z.');
  return at;
}

function checkSince(text: string): string {
  if (parseSince(text, 0) === null)
    throw new InvalidArgumentError(
      'Use a duration such as 12h or 7d, or a time such as 2026-03-14T03:00:00Z.',
    );
  return text;
}

function parseDuration(text: string): number {
  const ms = parseGoDuration(text);
  if (ms === null || ms < 0) throw new InvalidArgumentError('Use a duration such as 30s or 5m.');
  return ms;
}

function parseTimeout(text: string): number {
  const ms = parseDuration(text);
  if (ms === 0) throw new InvalidArgumentError('It must be longer than 0.');
  return ms;
}

function notEmpty(value: string): string {
  if (value === '') throw new InvalidArgumentError('It is empty.');
  return value;
}

function addNamespace(name: string, earlier: string[] = []): string[] {
  if (!/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name)) {
    throw new InvalidArgumentError(
      'A namespace has lower-case letters, digits and "-". Repeat -n for several.',
    );
  }
  return [...new Set([...earlier, name])];
}

function parseAccount(text: string): OwnAccount {
  const [, namespace, name] = /^([a-z0-9][-a-z0-9]*)\/([a-z0-9][-.a-z0-9]*)$/.exec(text) ?? [];
  if (!namespace || !name) throw new InvalidArgumentError('Give a service account as NAMESPACE/NAME.');
  return { namespace, name };
}

function parseUrl(text: string): URL {
  if (!/^https?:\/\//i.test(text.trim()) || !URL.canParse(text))
    throw new InvalidArgumentError('Give a URL such as http://prometheus.monitoring:9090.');
  return new URL(text);
}

function addRoute(name: string, earlier: Route[] = []): Route[] {
  const route = routes.find((candidate) => candidate === name);
  if (!route) throw new InvalidArgumentError(`Choose from ${routes.join(', ')}.`);
  return [...new Set([...earlier, route])];
}
