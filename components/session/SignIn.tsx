import { Button, PasswordInput } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Step } from '../shared/Step';
import { Screen } from '../shell/screens';
import { signIn, useSession } from './hooks';
import styles from './session.module.css';

/** The field has no name, so not even a form sent without scripts could put the token in a URL. */
function TokenForm(): ReactNode {
  const [token, setToken] = useState('');
  const [error, setError] = useState<string | null>(null);
  const [waiting, setWaiting] = useState(false);

  async function submit(): Promise<void> {
    setWaiting(true);
    setError(await signIn(token));
    setWaiting(false);
  }

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <PasswordInput
        aria-label="Token"
        placeholder="Paste a bearer token"
        autoComplete="off"
        autoFocus
        value={token}
        onChange={(event) => {
          setToken(event.currentTarget.value);
          setError(null);
        }}
        error={error}
        errorProps={{ role: 'alert' }}
      />
      <Button type="submit" loading={waiting}>
        Sign in
      </Button>
    </form>
  );
}

export function SignIn(): ReactNode {
  const { status, ended } = useSession();
  if (status?.auth === 'proxy') {
    return (
      <Screen
        testId="sign-in"
        icon={<IconLock />}
        title={ended ? 'Your session has ended' : 'You are not signed in'}
      >
        <p>
          {ended
            ? 'Reload the page to sign in again.'
            : 'whyz learns who you are from a sign-in proxy, and none that it trusts has named you. Open whyz at the proxy’s address.'}
        </p>
        <Button variant="default" size="xs" onClick={() => location.reload()}>
          Reload
        </Button>
      </Screen>
    );
  }
  return (
    <Screen testId="sign-in" icon={<IconLock />} title={ended ? 'Your session has ended' : 'Sign in to whyz'}>
      <p>
        Use a token that this cluster accepts. You will see the namespaces whose pods you may list, and the
        logs that you may read.
      </p>
      <TokenForm />
      <Step
        step={{
          text: 'Paste your OIDC ID token, or get one for a service account:',
          command: 'kubectl create token NAME -n NAMESPACE',
        }}
      />
    </Screen>
  );
}
