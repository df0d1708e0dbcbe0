import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { plural } from '../../lib/text/format';
import type { PodGroup } from '../../lib/view/rollout';
import { describeInCommon } from '../../lib/view/summary-rollout';
import { MoreButton } from '../shared/MoreButton';
import { VerdictIcon } from '../shared/verdict';
import { chooseAttempt } from './navigation';
import styles from './PodGrid.module.css';

const cellsAtFirst = 120;

/** A group is one stop for Tab, however many pods it has; the arrow keys move inside it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { previousElementSibling: before, nextElementSibling: after } = event.currentTarget;
  const next = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

function Heading({ group }: { group: PodGroup }): ReactNode {
  const inCommon = describeInCommon(group);
  return (
    <p className={styles.heading}>
      <VerdictIcon verdict={group.state} size={14} /> <strong>{group.label}</strong>{' '}
      <span>
        · {plural(group.count, 'pod')}
        {!group.examined && ', not examined'}
        {inCommon && ' ·'}
      </span>{' '}
      {inCommon}
    </p>
  );
}

function Group({ group, focusPod }: { group: PodGroup; focusPod: string | undefined }): ReactNode {
  const [all, setAll] = useState(false);
  const shown = group.pods.filter(({ name }, index) => all || index < cellsAtFirst || name === focusPod);
  const tabStop = shown.find(({ name }) => name === focusPod) ?? shown[0];
  return (
    <li
      className={styles.group}
      data-testid="pod-group"
      data-tone={group.state}
      data-cause={group.cause}
      data-examined={group.examined}
    >
      <Heading group={group} />
      <div className={styles.cells} role="toolbar" aria-label={`Pods: ${group.label}`}>
        {shown.map((pod) => (
          <button
            key={pod.attempt}
            type="button"
            title={pod.node ? `${pod.name} on ${pod.node}` : pod.name}
            aria-pressed={pod.name === focusPod}
            tabIndex={pod === tabStop ? 0 : -1}
            onKeyDown={moveFocus}
            onClick={() => chooseAttempt(pod.attempt)}
          />
        ))}
      </div>
      {group.pods.length > cellsAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show {group.pods.length < group.count ? 'the first' : 'all'} {group.pods.length} pods
        </MoreButton>
      )}
    </li>
  );
}

export function PodGrid({
  groups,
  focusPod,
}: {
  groups: PodGroup[];
  focusPod: string | undefined;
}): ReactNode {
  return (
    <ul className={styles.groups} data-testid="pod-grid">
      {groups.map((group) => (
        <Group key={`${group.label} ${group.examined}`} group={group} focusPod={focusPod} />
      ))}
    </ul>
  );
}

/** For pods few enough to list: only what sets a group apart. */
export function InCommon({ groups }: { groups: PodGroup[] }): ReactNode {
  return groups
    .filter(({ inCommon }) => inCommon.length > 0)
    .map((group) => <Heading key={group.label} group={group} />);
}
