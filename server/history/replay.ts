import type { ControllerKey } from '../../lib/observations/key';
import { ClusterModel } from '../../lib/present/cluster-model';
import { partsOf, type ControllerFile } from './catalog';
import type { Journal } from './journal';
import { clusterRows, clusterRowsAt, controllerRows, observationsOf, rowsOf, type Chosen } from './selection';

/** Further than this, it is cheaper to start again than to go through all that came between. */
const longestStepMs = 120_000;

/** A model of one moment, which can move on as a playback does. */
export class Replay {
  readonly model = new ClusterModel();
  private readonly shown = new Set<ControllerKey>();

  /** `open` is for one controller's page, with every reading of its present runs and of that attempt. */
  constructor(
    private readonly journal: Journal,
    private readonly files: ControllerFile[],
    private at: number,
    private readonly open: { attempt: string | null } | null,
  ) {
    for (const file of files) this.load(file);
    this.apply(clusterRowsAt(journal, files, at));
  }

  /** False if it cannot get there. */
  advanceTo(at: number): boolean {
    const since = this.at;
    if (at < since || at - since > longestStepMs) return false;
    this.at = at;
    if (at === since) return true;
    const isNew = (row: Chosen): boolean => row.at > since && row.at <= at;
    for (const file of this.files) {
      if (!this.shown.has(file.part.controller)) this.load(file);
      else {
        const parts = partsOf(file).filter(({ firstAt, lastAt }) => firstAt <= at && lastAt > since);
        this.apply(parts.flatMap((part) => rowsOf(this.journal, part).filter(isNew)));
      }
    }
    this.apply(clusterRows(this.journal, this.files).filter(isNew));
    return true;
  }

  private load(file: ControllerFile): void {
    const { journal, at, open } = this;
    const rows = open
      ? controllerRows(journal, file, at, 'page', {
          evenIfGone: true,
          readings: 'present',
          attempt: open.attempt,
        })
      : controllerRows(journal, file, at, 'verdict');
    if (rows.length > 0) this.shown.add(file.part.controller);
    this.apply(rows);
  }

  private apply(rows: Chosen[]): void {
    for (const observation of observationsOf(this.journal, rows)) this.model.apply(observation);
  }
}
