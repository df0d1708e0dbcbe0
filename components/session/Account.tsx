import { Button, Popover, UnstyledButton } from '@mantine/core';
import { IconEyeOff, IconUserCircle } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { forgetAnalysis } from '../explain/run-analysis';
import { useStream } from '../stream/hooks';
import { signOut, useSession } from './hooks';
import styles from './session.module.css';

function SignOut(): ReactNode {
  const [error, setError] = useState<string | null>(null);

  async function leave(): Promise<void> {
    forgetAnalysis();
    setError(await signOut());
  }

  return (
    <>
      <Button variant="default" size="xs" onClick={() => void leave()}>
        Sign out
      </Button>
      {error && <p role="alert">You are still signed in. {error}</p>}
    </>
  );
}

export function Account(): ReactNode {
  const { status } = useSession();
  if (status?.user == null) return null;
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <UnstyledButton
          className={styles.account}
          aria-label={`Signed in as ${status.user}`}
          data-testid="account"
        >
          <IconUserCircle size={17} aria-hidden />
          <span>{status.user.replace(/^system:serviceaccount:/, '')}</span>
        </UnstyledButton>
      </Popover.Target>
      <Popover.Dropdown className={styles.details}>
        <p>
          Signed in {status.auth === 'proxy' && 'by your proxy '}as <strong>{status.user}</strong>
        </p>
        {status.auth === 'kubernetes' && <SignOut />}
      </Popover.Dropdown>
    </Popover>
  );
}

/** Quiet, because for most of a team it is always there. */
export function RestrictedNote(): ReactNode {
  const shown = useStream((view) => view.source?.restricted === true && view.controllers.length > 0);
  return (
    shown && (
      <p className={styles.restricted} data-testid="restricted">
        <IconEyeOff size={14} aria-hidden />
        Restricted view: only namespaces whose pods you may list, and only logs that you may read.
      </p>
    )
  );
}
