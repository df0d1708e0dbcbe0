const chatter = /^(?:Pulled: |Digest: |WARNING: |Release ".*" (?:has been|does not)|\w+\.go:\d+: )/;
const section = /^(?:HOOKS|MANIFEST):\s*$/;
const opensNotes = /^(?:NOTES:|# Source: .*NOTES\.txt)\s*$/;

/** Takes Helm's own words out from between its manifests. Every line keeps its place. */
export class HelmOutput {
  private part: 'manifests' | 'preamble' | 'notes' = 'manifests';
  private wasName = false;
  /** Whether notes held something like an object, which is then an example or a file appended to them. */
  hasObjectInNotes = false;

  /** Helm's own lines become the end of a document. */
  clean(line: string): string {
    const isName = line.startsWith('NAME: ');
    const isSection = section.test(line);
    if (this.wasName && line.startsWith('LAST DEPLOYED: ')) this.part = 'preamble';
    else if (opensNotes.test(line)) this.part = 'notes';
    else if (this.part === 'preamble' ? isSection : line.startsWith('# Source: ')) this.part = 'manifests';
    this.wasName = isName;
    if (this.part === 'notes' && line.startsWith('apiVersion: ')) this.hasObjectInNotes = true;
    return this.part !== 'manifests' || isName || isSection || chatter.test(line) ? '---' : line;
  }
}

/** `other` is a hook that neither an install nor an upgrade runs. */
export function hookOf(annotations: Record<string, string> = {}): 'none' | 'runs' | 'other' {
  const events = annotations['helm.sh/hook'];
  if (!events) return 'none';
  return /(?:pre|post)-(?:install|upgrade)/i.test(events) ? 'runs' : 'other';
}
