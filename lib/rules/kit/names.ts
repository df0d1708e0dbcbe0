import { capture } from './wording';

const path = /(?:^|[\s"'`=([]|(?:unix|file):\/{0,2}(?=\/[^/]))(\.{0,2}\/[\w.@+-][\w.@+/-]{0,300})/g;
const sourceFile = /\.(?:go|py|rs|java|[cm]?js)$|^\/apis?\//;
const bareFile =
  /(?<![\w./-])([\w.-]{1,80}\.(?:ya?ml|json|toml|conf|cfg|ini|properties|crt|pem|key|jks|p12))\b/;

/** The file that the error is about: the one nearest before `words`, or else the first after them. */
export function pathIn(text: string, words: string): string | null {
  const at = text.lastIndexOf(words) + words.length;
  const paths = [...text.matchAll(path)]
    .map((match) => ({ name: (match[1] ?? '').replace(/\.$/, ''), index: match.index }))
    .filter(({ name }) => !sourceFile.test(name));
  return (paths.findLast(({ index }) => index < at) ?? paths[0])?.name ?? capture(text, bareFile);
}

export function flagIn(text: string): string | null {
  return capture(text, /(?:^|[\s"'`([])(--?[a-zA-Z][\w.:+-]{1,80}\w)/);
}

export function variableIn(text: string): string | null {
  return capture(
    text,
    /\b([A-Z][A-Z\d]{0,40}(?:_[A-Z\d]{1,40}){1,10})\b/,
    /(?:variable|env var|KeyError)\W{1,4}([A-Z][A-Z\d]{2,40})\b/,
  );
}

/** A name worth putting in a command: one that cannot be read as a flag. */
export function asArgument(name: string | null | undefined): string | null {
  return name && !name.startsWith('-') ? name : null;
}
