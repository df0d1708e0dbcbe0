import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { pausedAt } from '../stream/clock';
import { useStream } from '../stream/hooks';
import { hrefWith, momentParam } from './url';

/** A link to another page. It keeps the moment of a paused recording. */
export function PageLink({ href, ...rest }: ComponentProps<'a'> & { href: string }): ReactNode {
  const at = useStream((view) => pausedAt(view, view.wanted));
  return <Link {...rest} href={hrefWith(momentParam(at), href)} prefetch={false} />;
}
