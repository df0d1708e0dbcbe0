import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { PROJECT_ROOT, toolPath } from '../cluster/tools';
import { until } from '../cluster/wait';

type Labels = Record<string, string>;

export interface Alert {
  labels: Labels;
  annotations: Labels;
  state: 'pending' | 'firing';
  activeAt: string;
}

/** An alert as an Alertmanager gets it. */
export interface Notification extends Pick<Alert, 'labels' | 'annotations'> {
  startsAt: string;
  endsAt: string;
}

export interface Target {
  url: string;
  labels?: Labels;
}

export interface PrometheusOptions {
  rules: string;
  /** Each job's name, and the bearer token that it scrapes with. */
  jobs: Record<string, string | null>;
  externalLabels?: Labels;
}

export interface Prometheus {
  notifications: Notification[];
  setTargets(job: string, targets: Target[]): void;
  /** The `data` of an answer from `/api/v1`. */
  api<Data>(path: string): Promise<Data>;
  /** The labels of each series in the result. */
  query(expression: string): Promise<Labels[]>;
  alerts(name: string): Promise<Alert[]>;
  stop(): Promise<void>;
}

export const shippedRules = readFileSync(join(PROJECT_ROOT, 'deploy/chart/files/alerts.yaml'), 'utf8');

/** Listens on a free loopback port, and returns the address. */
export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A real Prometheus that scrapes and evaluates every second, with no targets yet. */
export async function startPrometheus({
  rules,
  jobs,
  externalLabels,
}: PrometheusOptions): Promise<Prometheus> {
  const notifications: Notification[] = [];
  const alertmanager = createServer((request, response) => {
    json(request).then(
      (batch) => {
        notifications.push(...(batch as Notification[]));
        response.end();
      },
      () => response.destroy(),
    );
  });
  const folder = mkdtempSync(join(tmpdir(), 'prometheus-'));
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s', external_labels: externalLabels },
    rule_files: ['rules.yaml'],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [await listen(alertmanager)] }] }] },
    scrape_configs: Object.entries(jobs).map(([job, token]) => ({
      job_name: job,
      file_sd_configs: [{ files: [`${job}.json`], refresh_interval: '1s' }],
      ...(token === null ? {} : { authorization: { credentials: token } }),
    })),
  };
  writeFileSync(join(folder, 'rules.yaml'), rules);
  writeFileSync(join(folder, 'prometheus.yml'), JSON.stringify(config));

  // Prometheus does not say which port it got for port 0.
  const placeholder = createServer();
  const address = await listen(placeholder);
  await once(placeholder.close(), 'close');
  const child = spawn(
    toolPath('prometheus'),
    [`--web.listen-address=${address}`, '--rules.alert.resend-delay=1s'],
    { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
  const ended = once(child, 'close');
  const stop = async (): Promise<void> => {
    child.kill('SIGKILL');
    await ended;
    alertmanager.close();
    rmSync(folder, { recursive: true, force: true });
  };
  const isReady = (): boolean => log.includes('Server is ready');
  await until('Prometheus to start', () => isReady() || child.exitCode !== null);
  if (!isReady()) {
    await stop();
    throw new Error(`Prometheus did not start:\n${log}`);
  }

  const api = async <Data>(path: string): Promise<Data> => {
    const response = await fetch(`http://${address}/api/v1/${path}`);
    if (!response.ok) throw new Error(`Prometheus answered ${path} with ${await response.text()}`);
    return ((await response.json()) as { data: Data }).data;
  };
  return {
    notifications,
    api,
    stop,
    setTargets(job, targets): void {
      const groups = targets.map(({ url, labels }) => ({ targets: [new URL(url).host], labels }));
      writeFileSync(join(folder, 'next'), JSON.stringify(groups));
      renameSync(join(folder, 'next'), join(folder, `${job}.json`));
    },
    async query(expression): Promise<Labels[]> {
      const path = `query?query=${encodeURIComponent(expression)}`;
      return (await api<{ result: { metric: Labels }[] }>(path)).result.map(({ metric }) => metric);
    },
    alerts: async (name) =>
      (await api<{ alerts: Alert[] }>('alerts')).alerts.filter(({ labels }) => labels.alertname === name),
  };
}
