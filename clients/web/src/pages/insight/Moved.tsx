import { Redirect, useSearchParams } from 'wouter';

const TABS: Record<string, string> = {
  tyres: '/battery?tab=tyres&',
  updates: '/battery?tab=software&',
};

/** Leads from the old addresses `/energy` and `/activity` to where their tabs are now. */
export default function Moved() {
  const [params] = useSearchParams();
  const page = TABS[params.get('tab') ?? ''] ?? '/statistics?';
  const vehicle = params.get('vehicle');
  return <Redirect replace to={vehicle ? `${page}${new URLSearchParams({ vehicle })}` : page.slice(0, -1)} />;
}
