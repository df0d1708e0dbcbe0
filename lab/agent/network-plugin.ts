import { existsSync, readdirSync } from 'node:fs';
import { labPath } from '../cluster/layout';
import { CNI_FOLDER, NEEDS_CNI_LABEL } from '../cluster/nodes';
import { pause } from './time';

export const NETWORK_NOT_READY =
  'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady ' +
  'message:Network plugin returns error: cni plugin not initialized';

const CONFIG_FILE = /\.(conf|conflist|json)$/;
const POLL_MS = 200;

/** A node's pod network. Where the node asks for a plugin, it is down until one has written its configuration. */
export class NetworkPlugin {
  private readonly folder: string;
  private configured: boolean;

  constructor({ name, labels }: { name: string; labels?: Record<string, string> }) {
    this.folder = labPath('nodes', name, CNI_FOLDER);
    this.configured = labels?.[NEEDS_CNI_LABEL] !== 'true';
  }

  isReady(): boolean {
    this.configured ||=
      existsSync(this.folder) && readdirSync(this.folder).some((file) => CONFIG_FILE.test(file));
    return this.configured;
  }

  /** Returns early when the network comes up. */
  async wait(ms: number, signal: AbortSignal): Promise<void> {
    const due = Date.now() + ms;
    while (!this.isReady() && Date.now() < due && !signal.aborted) await pause(POLL_MS, signal);
  }
}
