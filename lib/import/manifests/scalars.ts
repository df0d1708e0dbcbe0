import type { ScalarTag } from 'yaml';

function tag(name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${name}`, default: true, test, resolve };
}

function numberOf(text: string, radix?: number): number {
  const digits = text.replace(/^[-+]|_/g, '');
  return (text.startsWith('-') ? -1 : 1) * (radix ? parseInt(digits, radix) : Number(digits));
}

/** kubectl's own YAML 1.1: `yes` is true and `0644` is octal, but `12:30` and dates stay text. */
export const kubectlScalars: ScalarTag[] = [
  tag('null', /^(?:~|null|Null|NULL)?$/, () => null),
  tag('bool', /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/, () => true),
  tag('bool', /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/, () => false),
  tag('int', /^[-+]?0[0-7_]*$/, (text) => numberOf(text, 8)),
  tag('int', /^[-+]?(?:\d[\d_]*|0x[\da-f][\da-f_]*|0o[0-7][0-7_]*|0b[01][01_]*)$/i, (text) => numberOf(text)),
  tag('float', /^[-+]?(?:\.\d+|\d[\d_]*(?:\.[\d_]*)?)(?:e[-+]?\d+)?$/i, (text) =>
    // A short commit hash such as 1234e567 is too large for a number, and stays text.
    Number.isFinite(numberOf(text)) ? numberOf(text) : text,
  ),
];
