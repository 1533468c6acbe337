import type { ReactNode } from 'react';
import { Loaded, Page, useFirstVehicles } from '../../kit';
import { Fleet } from './home/Fleet';
import { Household } from './home/Household';
import { Welcome } from './home/Welcome';
import { CarPage } from './Vehicle';

/** So many cards are taken in at a glance. */
const HOUSEHOLD = 6;

export default function Overview(): ReactNode {
  const query = useFirstVehicles();
  const cars = query.data;
  if (!cars && !query.error) return <Loaded query={query}>{() => null}</Loaded>;
  if (cars?.[0] && cars.length === 1) return <CarPage id={cars[0].id} />;
  if (cars && cars.length > HOUSEHOLD) return <Fleet />;
  if (cars?.[0]) return <Household cars={cars} />;
  return (
    <Page title="Welcome">
      <Loaded query={query}>{() => <Welcome />}</Loaded>
    </Page>
  );
}
