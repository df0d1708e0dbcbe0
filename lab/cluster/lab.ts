import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, run } from '../sandbox/programs';
import { writeKubeconfig } from './credentials';
import { API_SERVER, labPath } from './layout';
import { laptopCommand } from './network';
import { toolPath } from './tools';

export interface Lab {
  /** Path of an administrator's kubeconfig. */
  kubeconfig: string;
  /** The API server's URL, the same from tests, pods and the laptop. */
  server: string;
  /** The lab's temporary folder. Component logs are in `logs/`, the CA is `pki/ca.crt`. */
  dir: string;
  /** Runs kubectl as the administrator. Rejects with its error output. */
  kubectl(args: string[], input?: string): Promise<string>;
  /** Creates or updates the objects, in order. */
  apply(objects: object[]): Promise<void>;
  /** Deletes those of the objects that exist, without waiting for them to go. */
  remove(objects: object[]): Promise<void>;
  /** Path of a new kubeconfig that acts as the service account. */
  kubeconfigFor(namespace: string, serviceAccount: string): Promise<string>;
  token(namespace: string, serviceAccount: string): Promise<string>;
  /** Wraps a command so that it reaches the API server but no pod. Its 127.0.0.1 is its own, too. */
  laptopCommand(argv: string[]): string[];
}

/** A new CRD, or a new namespace's service account, takes a moment to become usable. */
const NOT_THERE_YET = /no matches for kind|serviceaccount "default" not found/;
const APPLY_TRIES = 10;

/** A handle to the lab that runs in this sandbox. */
export function connectLab(): Lab {
  const kubeconfig = labPath('admin.kubeconfig');
  if (!existsSync(kubeconfig)) throw new Error('No lab runs in this sandbox: call startLab() first.');

  const kubectl = (args: string[], input?: string): Promise<string> =>
    run(toolPath('kubectl'), [`--kubeconfig=${kubeconfig}`, `--cache-dir=${labPath('cache')}`, ...args], {
      input,
    });
  const token = async (namespace: string, serviceAccount: string): Promise<string> =>
    (await kubectl(['create', 'token', serviceAccount, '-n', namespace, '--duration=24h'])).trim();

  return {
    kubeconfig,
    server: API_SERVER,
    dir: labPath(),
    kubectl,
    token,
    laptopCommand,
    async apply(objects): Promise<void> {
      for (let tries = 1; objects.length > 0; tries++) {
        try {
          await kubectl(['apply', '--server-side', '--force-conflicts', '-f', '-'], asList(objects));
          return;
        } catch (error) {
          if (tries === APPLY_TRIES || !NOT_THERE_YET.test(messageOf(error))) throw error;
          await sleep(500);
        }
      }
    },
    async remove(objects): Promise<void> {
      if (objects.length === 0) return;
      await kubectl(['delete', '--ignore-not-found', '--wait=false', '-f', '-'], asList(objects));
    },
    async kubeconfigFor(namespace, serviceAccount): Promise<string> {
      const path = labPath(`${randomUUID()}.kubeconfig`);
      writeKubeconfig(path, { token: await token(namespace, serviceAccount) });
      return path;
    },
  };
}

function asList(items: object[]): string {
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}
