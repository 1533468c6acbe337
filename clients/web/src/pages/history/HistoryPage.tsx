import './history.css';
import type { ReactNode } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { Page, useKeptScroll, withQuery } from '../../kit';

const PAGES = ['Diary', 'Drives', 'Charges', 'Trips', 'Logbook', 'Roads'];
const KEPT = ['vehicle', 'period', 'from', 'to'];

interface Props {
  title: string;
  actions?: ReactNode;
  /** The days that the links pass on, in place of the address's period. */
  days?: { from: string; to: string };
  children: ReactNode;
}

/** A page under the row of links to the others, which keep its car and period. */
export function HistoryPage({ title, actions, days, children }: Props): ReactNode {
  const [here] = useLocation();
  const [params] = useSearchParams();
  useKeptScroll();
  const kept = {
    ...Object.fromEntries(KEPT.map((name) => [name, params.get(name)])),
    ...(days && { period: 'custom', ...days }),
  };
  return (
    <Page title={title} actions={actions}>
      <nav aria-label="History" className="history-links">
        {PAGES.map((name) => {
          const path = `/${name.toLowerCase()}`;
          return (
            <Link key={path} href={withQuery(path, kept)} aria-current={path === here ? 'page' : undefined}>
              {name}
            </Link>
          );
        })}
      </nav>
      {children}
    </Page>
  );
}
