import '@mantine/core/styles.css';
import { lazy, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { Route, Switch } from 'wouter';
import { Providers } from './kit';
import { Layout } from './shell/Layout';

const SharedDrive = lazy(() => import('./pages/history/SharedDrive'));

const root = document.getElementById('root');
if (!root) throw new Error('The page has no element with the id "root".');

createRoot(root).render(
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
