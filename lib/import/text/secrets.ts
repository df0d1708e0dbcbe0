import { createSpanningRedactor, redact } from '../../parse/redact';
import { isSecretName, REDACTED } from '../../parse/secrets/names';

const opensData = /^[ -]{0,80}(?:(?:data|stringData|binaryData):|"(data|stringData|binaryData)": \{) {0,8}$/;
const opensScalar = /^[ -]{0,80}([\w.-]{1,100}): [|>][+-]?$/;
const variableName = /^[ -]{0,80}name: "?(\w{1,64})"?$/;
const entry = /^("?)([\w.-]{1,253})\1: (.*?)(,?)$/;
const inlineData = /("(data|stringData)\\?": ?\{)([^{}]*)/g;
const inlineValue = /(": ?\\?")((?:[^"\\]|\\[^"]){1,20000})/g;
const base64 = /^[A-Za-z\d+/]+={0,2}$/;
const words = /^(?:\d+|[A-Z]?[a-z]{2,20}(?:[A-Z][a-z]{2,20}){0,3})$/;

interface Block {
  indent: number;
  /** Where its keys stand. Anything deeper, or anything in a block without keys, is a value. */
  keysAt: number | null;
  /** Log records have a `data` field too, so in JSON only base64 is taken for a Secret's. */
  onlyBase64: boolean;
}

function isBase64(value: string): boolean {
  const text = value.replaceAll('"', '');
  return text.length % 4 === 0 && base64.test(text) && !words.test(text);
}

function redactInline(_whole: string, opening: string, field: string, body: string): string {
  const hide = (whole: string, lead: string, value: string): string =>
    field !== 'data' || isBase64(value) ? lead + REDACTED : whole;
  return opening + body.replace(inlineValue, hide);
}

function redactInBlock(line: string, indent: number, block: Block): string {
  block.keysAt ??= indent;
  const [, quote, key, value = '', comma] = (indent === block.keysAt && entry.exec(line.slice(indent))) || [];
  if (block.onlyBase64 && !isBase64(value)) return line;
  if (key && /^[|>][+-]?$/.test(value)) return line;
  return line.slice(0, indent) + (key ? `${quote}${key}${quote}: "${REDACTED}"${comma}` : REDACTED);
}

/** The secrets that one line shows by itself. This is the costly part, and can wait until the line is kept. */
export function redactAlone(text: string): string {
  const line = redact(text);
  return line.includes('ata"') || line.includes('ata\\"') ? line.replace(inlineData, redactInline) : line;
}

/**
 * The secrets that span lines, with those that only saved manifests hold: a Secret's data, whose keys may
 * be anything, and block scalars. `kind` comes after `data`, so a ConfigMap's values go as well.
 */
export function createContextRedactor(): (line: string) => string {
  const redactLine = createSpanningRedactor();
  let block: Block | null = null;
  let previous = '';
  return (raw) => {
    const line = redactLine(raw);
    const before = previous;
    previous = raw;
    if (block) {
      const indent = line.search(/\S/);
      if (indent < 0) return line;
      if (indent > block.indent) return redactInBlock(line, indent, block);
      block = null;
    }
    const data = opensData.exec(raw);
    const key = opensScalar.exec(raw)?.[1];
    const name = key === 'value' ? variableName.exec(before)?.[1] : key;
    if (data || (name && isSecretName(name))) {
      block = { indent: raw.search(/[^ -]/), keysAt: data ? null : -1, onlyBase64: data?.[1] === 'data' };
      return raw;
    }
    return line;
  };
}

/** Both, for the consecutive lines of one text. */
export function createSavedRedactor(): (line: string) => string {
  const redactInContext = createContextRedactor();
  return (line) => redactAlone(redactInContext(line));
}
