import { useLocalStorage } from '@mantine/hooks';
import { createContext, useContext, useMemo, type ReactNode } from 'react';
import { formatTime, type Precision, type Zone } from './time';

interface ZoneChoice {
  zone: Zone;
  setZone: (zone: Zone) => void;
}

const ZoneContext = createContext<ZoneChoice>({ zone: 'local', setZone: () => undefined });

export function ZoneProvider({ children }: { children: ReactNode }): ReactNode {
  const [zone, setZone] = useLocalStorage<Zone>({ key: 'whyz-zone', defaultValue: 'local' });
  const choice = useMemo(() => ({ zone, setZone }), [zone, setZone]);
  return <ZoneContext value={choice}>{children}</ZoneContext>;
}

/** Local time or UTC, as chosen in the header and remembered by the browser. */
export function useZone(): ZoneChoice {
  return useContext(ZoneContext);
}

export function Time({ at, precision }: { at: number; precision?: Precision }): ReactNode {
  const { zone } = useZone();
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatTime(at, zone, 'full')}
      data-precision={precision}
    >
      {formatTime(at, zone, precision)}
    </time>
  );
}
