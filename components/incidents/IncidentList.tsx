import { IconAffiliate } from '@tabler/icons-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Incident } from '../../lib/view/incident';
import { MoreButton } from '../shared/MoreButton';
import styles from './IncidentList.module.css';
import { IncidentRow } from './IncidentRow';
import { idOf, itemsOf, type Item } from './selection';

const itemsAtFirst = 30;
const membersAtFirst = 3;
const perStep = 100;

/** The first few of a list, and more in steps. */
function Paged<Each>({
  all,
  first,
  children,
}: {
  all: Each[];
  first: number;
  children: (each: Each) => ReactNode;
}): ReactNode {
  const [most, setMost] = useState(first);
  const rest = all.length - most;
  return (
    <>
      {all.slice(0, most).map(children)}
      {all.length > first && (
        <li className={styles.rest}>
          <MoreButton expanded={rest <= 0} onToggle={() => setMost(rest <= 0 ? first : most + perStep)}>
            {rest > perStep ? `Show ${perStep} of ${rest} more` : `Show ${rest} more`}
          </MoreButton>
        </li>
      )}
    </>
  );
}

function Group({ item: { title, incidents }, now }: { item: Item; now: number }): ReactNode {
  return (
    <li className={styles.group} data-testid="incident-group">
      <h3>
        <IconAffiliate size={16} aria-hidden /> {title}
      </h3>
      <ul>
        <Paged all={incidents} first={membersAtFirst}>
          {(incident) => <IncidentRow key={idOf(incident)} incident={incident} now={now} />}
        </Paged>
      </ul>
    </li>
  );
}

export function IncidentList({ incidents, now }: { incidents: Incident[]; now: number }): ReactNode {
  const items = useMemo(() => itemsOf(incidents), [incidents]);
  if (items.length === 0) return null;
  return (
    <ul className={styles.list} aria-label="Incidents">
      <Paged all={items} first={itemsAtFirst}>
        {(item) => {
          const [first] = item.incidents;
          return item.title === null ? (
            <IncidentRow key={idOf(first)} incident={first} now={now} />
          ) : (
            <Group key={idOf(first)} item={item} now={now} />
          );
        }}
      </Paged>
    </ul>
  );
}
