export interface Section {
  id: string;
  parts: { label: string; text: string }[];
}

export interface Manual {
  title: string;
  introduction: string[];
  sections: Section[];
}

export type Inline = { kind: 'text' | 'code'; text: string } | { kind: 'link'; text: string; href: string };

/** Reads the shape of docs/causes.md, and throws on any other so that the build fails and loses no text. */
export function parseManual(markdown: string): Manual {
  const manual: Manual = { title: '', introduction: [], sections: [] };
  for (const block of markdown.trim().split(/(?:\r?\n){2,}/)) {
    const section = manual.sections.at(-1);
    const [, label, text] = /^\*\*([^*]+)\.\*\* (.+)$/s.exec(block) ?? [];
    if (block.startsWith('# ')) manual.title = block.slice(2);
    else if (block.startsWith('## ')) manual.sections.push({ id: block.slice(3), parts: [] });
    else if (section === undefined) manual.introduction.push(block);
    else if (label && text) section.parts.push({ label, text });
    else throw new Error(`A paragraph under "${section.id}" does not begin with a bold label.`);
  }
  return manual;
}

/** Splits a paragraph at its code and its links within the page. */
export function spansOf(paragraph: string): Inline[] {
  return paragraph.split(/(`[^`]+`|\[[^[\]]+\]\(#[\w-]+\))/).map((piece, index): Inline => {
    if (index % 2 === 0) return { kind: 'text', text: piece };
    if (piece.startsWith('`')) return { kind: 'code', text: piece.slice(1, -1) };
    const [text = '', href = ''] = piece.slice(1, -1).split('](');
    return { kind: 'link', text, href };
  });
}
