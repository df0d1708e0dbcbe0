import { kubelet } from './kubelet';
import type { Layout } from './layout';
import { mustGather } from './must-gather';
import { troubleshoot } from './troubleshoot';

/** `kubectl cluster-info dump` needs none: its logs name their pods in markers. */
const layouts: Layout[] = [troubleshoot, mustGather, kubelet];

export const roleOf: Layout = (path) => layouts.map((layout) => layout(path)).find(Boolean) ?? null;
