import { cloudWatch } from './cloudwatch';
import type { LogExport } from './export';
import { googleCloud } from './google-cloud';
import { grafana } from './grafana';
import { logcli } from './logcli';
import { loki } from './loki';

export const logExports: LogExport[] = [loki, ...logcli, ...grafana, ...googleCloud, ...cloudWatch];
