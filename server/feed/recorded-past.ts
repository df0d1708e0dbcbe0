import type { IncidentRecord } from '../../lib/incident/record';
import { replayIncidents } from '../../lib/incident/replay';
import { outagesIn } from '../../lib/observations/outages';
import type { IncidentReport } from '../../lib/view/incident';
import { allRights, type Rights } from '../../lib/view/rights';
import type { Recording } from '../recording/format';
import { controllerOf, narrowToControllers, namespaceOf } from '../recording/narrow';
import { permitted } from '../recording/restrict';
import { linesOf } from '../recording/write';
import { finishInSlices } from '../system/slices';
import type { Moment } from './feed';
import {
  NoSuchMoment,
  type Export,
  type ExportQuery,
  type IncidentQuery,
  type MomentQuery,
  type Past,
  type PastMoment,
} from './past';
import { answerFrom, incidentReport, isWanted } from './past-answers';

/** A recording's past, which is all in memory. */
export class RecordedPast implements Past {
  private records: Promise<IncidentRecord[]> | undefined;

  constructor(
    private readonly recording: Recording,
    private readonly momentAt: (at: number) => Moment,
  ) {}

  namespaces(): string[] {
    return [...new Set(this.recording.observations.flatMap((each) => namespaceOf(each) ?? []))];
  }

  moment(query: MomentQuery, rights: Rights = allRights): PastMoment {
    this.refuseOutside(query.at);
    const { model, now, source } = this.momentAt(query.at);
    return { now, source, ...answerFrom(model, model, query, rights) };
  }

  async incidents(query: IncidentQuery, rights: Rights = allRights): Promise<IncidentReport> {
    const { observations, header } = this.recording;
    const records = await (this.records ??= finishInSlices(replayIncidents(observations, header.endsAt)));
    const known = { now: header.endsAt, keptSince: header.startsAt, notes: [] };
    return incidentReport(
      records,
      { ...known, unobserved: outagesIn(observations, header.endsAt) },
      query,
      rights,
    );
  }

  export({ only, at }: ExportQuery, rights: Rights = allRights): Export {
    if (at !== null) this.refuseOutside(at);
    const { header, observations } = narrowToControllers(this.recording, (key) =>
      isWanted(only, key, rights),
    );
    return {
      header: { ...header, opensAt: at ?? header.opensAt },
      controllers: new Set(
        observations.flatMap((each) => (each.type === 'workload' && controllerOf(each)) || []),
      ).size,
      runsLeftOut: 0,
      text: linesOf(permitted(observations, rights)),
    };
  }

  private refuseOutside(at: number): void {
    const { startsAt, endsAt } = this.recording.header;
    const [from, to] = [startsAt, endsAt].map((time) => new Date(time).toISOString());
    if (at < startsAt || at > endsAt) throw new NoSuchMoment(`The recording runs from ${from} to ${to}.`);
  }
}
