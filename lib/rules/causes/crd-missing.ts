import { shellCommand } from '../../text/shell';
import { logEvidence } from '../kit/evidence';
import type { Statement } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';

const noMatch =
  /no matches for kind "(?<kind>\w{1,100})" in (?:versions?|group) \[?"(?<version>[^"]{0,300})"/;
const notFound = /could not find the requested resource(?: \(\w{1,20} (?<resource>[\w.-]{1,300}))?/;

function missingKind({ text, line }: Statement): { name: string; version: string | null } | null {
  const { kind, version } = noMatch.exec(text)?.groups ?? {};
  if (kind) return { name: kind, version: version ?? null };
  const absent = notFound.exec(text);
  const source = line.milestone?.kind === 'source-failing' ? line.milestone.source : undefined;
  const name = absent?.groups?.resource ?? source;
  return absent && name ? { name, version: null } : null;
}

export const crdMissing: CauseRule = {
  id: 'crd-missing',
  fromError(error, attempt): Diagnosis | null {
    const missing = missingKind(error);
    if (!missing) return null;
    const group = missing.version?.split('/')[0] ?? missing.name.split('.').slice(1).join('.');
    const listKinds = shellCommand('kubectl', 'api-resources', ...(group ? [`--api-group=${group}`] : []));
    return {
      summary: `The cluster does not serve ${missing.name}${missing.version ? ` in ${missing.version}` : ''}: its CRD is missing, or has another version`,
      subject: missing.name,
      confidence: attempt.progress === 'working' ? 'likely' : 'certain',
      evidence: [logEvidence(error.line)],
      nextSteps: [
        { text: 'See what the cluster serves in that group:', command: listKinds },
        {
          text: `Install the CRD for ${missing.name} from this controller’s release. helm upgrade skips a chart’s crds folder.`,
        },
      ],
    };
  },
};
