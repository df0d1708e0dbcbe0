import type { ReactNode } from 'react';
import { isCause } from '../shared/causes';
import { findingLabels } from '../shared/findings';
import { Tag } from '../shared/Tag';
import styles from './Causes.module.css';
import { spansOf, type Manual, type Section } from './manual';

const labels: Record<string, string | undefined> = findingLabels;

function Prose({ text }: { text: string }): ReactNode {
  return spansOf(text).map((span, index) => {
    if (span.kind === 'link')
      return (
        <a key={index} href={span.href}>
          {span.text}
        </a>
      );
    return span.kind === 'code' ? <code key={index}>{span.text}</code> : span.text;
  });
}

function Contents({ title, sections }: { title: string; sections: Section[] }): ReactNode {
  return (
    <>
      <p>{title}</p>
      <ul>
        {sections.map(({ id }) => (
          <li key={id}>
            <a href={`#${id}`}>{labels[id]}</a>
          </li>
        ))}
      </ul>
    </>
  );
}

export function CausesScreen({ manual: { title, introduction, sections } }: { manual: Manual }): ReactNode {
  return (
    <div className={styles.manual}>
      <header>
        <h1>{title}</h1>
        {introduction.map((text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
      </header>
      <nav aria-label="Contents">
        <Contents title="Causes" sections={sections.filter(({ id }) => isCause(id))} />
        <Contents title="Warnings" sections={sections.filter(({ id }) => !isCause(id))} />
      </nav>
      {sections.map(({ id, parts }) => (
        <section key={id} id={id}>
          <h2>
            {labels[id]} <code>{id}</code> {!isCause(id) && <Tag tone="at-risk">warning</Tag>}
          </h2>
          <dl>
            {parts.map(({ label, text }) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <Prose text={text} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
