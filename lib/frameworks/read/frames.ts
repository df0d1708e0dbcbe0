import { isLibraryFunction, unvendored } from '../../parse/go-stack';
import type { Frame } from '../../observations/questions';
import type { CallSite } from '../../parse/log/frames';
import { phrase } from './registry';

const packages = phrase('packages');

/** Whether the frame is the controller's own code, not Go's, a common library's or a framework's. */
export function isApplicationFrame(frame: Pick<Frame, 'function'>): boolean {
  const name = unvendored(frame.function);
  return !isLibraryFunction(name) && !packages.test(name);
}

export function withoutFrameworkSites(sites: CallSite[]): CallSite[] {
  return sites.map((site) => (packages.test(site.qualified ?? '') ? { ...site, application: false } : site));
}
