import { diff, type Json } from '../../lib/stream/patch';

/** One state of a value, serialised once and compared once however many viewers are sent it. */
export class Version {
  readonly text: string;
  private parsed: Json | undefined;
  private readonly patches = new WeakMap<Version, string | null>();

  constructor(value: unknown) {
    this.text = JSON.stringify(value);
  }

  /** The text of a patch. Null when the whole value is as short. */
  patchFrom(earlier: Version): string | null {
    let patch = this.patches.get(earlier);
    if (patch === undefined) {
      const found = diff(earlier.json(), this.json());
      const text = found && JSON.stringify(found);
      patch = text !== null && text.length < this.text.length ? text : null;
      this.patches.set(earlier, patch);
    }
    return patch;
  }

  /** From the text, since the value may share lists with the model, which changes them in place. */
  private json(): Json {
    return (this.parsed ??= JSON.parse(this.text) as Json);
  }
}

/** An object's JSON, with further fields that are JSON already. */
export function withFields(plain: object, serialised: Record<string, string>): string {
  const fields = Object.entries(serialised).map(([name, text]) => `,"${name}":${text}`);
  return `${JSON.stringify(plain).slice(0, -1)}${fields.join('')}}`;
}
