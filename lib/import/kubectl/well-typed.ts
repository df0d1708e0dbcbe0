export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const lists =
  /^(?:items|conditions|(?:initC|c)ontainer(?:s|Statuses)|ownerReferences|ports|volumes|volumeMounts|env)$/;
const objects =
  /^(?:metadata|spec|template|state|lastState|waiting|running|terminated|involvedObject|regarding|series|resources|limits|httpGet|hostPath|selector|data|\w{1,12}Probe)$/;
const numbers =
  /^(?:exitCode|restartCount|count|deprecatedCount|containerPort|\w{0,30}(?:Seconds|Threshold|eplicas|Scheduled)|numberReady)$/;
const flags = /^(?:ready|controller|hostNetwork)$/;

/** Below the deepest field that is read; it also ends an alias that holds itself. */
const deepest = 16;

function scalar(value: unknown): string | undefined {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function field(name: string, value: unknown, depth: number): unknown {
  if (lists.test(name)) return Array.isArray(value) ? wellTyped(value.filter(isMapping), depth) : undefined;
  if (name === 'args' || name === 'command')
    return Array.isArray(value) ? value.map((word) => scalar(word) ?? '') : undefined;
  if (name === 'labels' || name === 'annotations')
    return Object.fromEntries(
      Object.entries(isMapping(value) ? value : {}).filter(([, text]) => typeof text === 'string'),
    );
  if (objects.test(name) || (name === 'status' && isMapping(value)))
    return isMapping(value) ? wellTyped(value, depth) : undefined;
  if (numbers.test(name)) return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
  return flags.test(name) ? value === true : scalar(value);
}

/** Keeps the fields that have the type that the API gives them: saved text may be cut or edited. */
export function wellTyped(value: unknown, depth: number = 0): unknown {
  if (depth > deepest) return Array.isArray(value) ? [] : {};
  if (Array.isArray(value)) return value.map((item) => wellTyped(item, depth + 1));
  if (!isMapping(value)) return undefined;
  const fields = Object.entries(value).map(([name, item]) => [name, field(name, item, depth + 1)] as const);
  return Object.fromEntries(fields.filter(([, item]) => item !== undefined));
}
