import '@mantine/core/styles.css';
import { lazy, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { Route, Switch } from 'wouter';
import { Providers } from './kit';
import { Layout } from './shell/Layout';

const SharedDrive = lazy(() => import('./pages/history/SharedDrive'));

createRoot(document.getElementById('root') as HTMLElement).render(
  <Switch>
    <Route path="/shared/:token">
      <Providers anonymous>
        <Suspense>
          <SharedDrive />
        </Suspense>
      </Providers>
    </Route>
    <Route>
      <Providers>
        <Layout />
      </Providers>
    </Route>
  </Switch>,
);
