import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { Raw } from './raw';

/** One object that someone is about to apply. The kinds that whyz reads have the shape of their API types. */
export interface Manifest {
  file: string;
  line: number;
  /** Helm runs it around an install or upgrade, and it may not stay. */
  isHook: boolean;
  /** Its namespace may be absent. A Secret keeps its keys, each with an empty value. */
  object: { apiVersion: string; kind: string; metadata: Raw<V1ObjectMeta> & { name: string } };
}
