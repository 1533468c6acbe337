import '@mantine/core/styles.css';
import { lazy, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { Route, Switch } from 'wouter';
import { Providers } from './kit';
import { Layout } from './shell/Layout';
import { SignedIn } from './shell/SignedIn';
import { startServiceWorker } from './shell/service-worker';

const PUBLIC_PAGES = Object.entries({
  '/shared/:token': lazy(() => import('./pages/history/SharedDrive')),
  '/sign-in': lazy(() => import('./pages/sign-in/SignIn')),
  '/sign-in/provider': lazy(() => import('./pages/sign-in/ProviderReturn')),
  '/welcome': lazy(() => import('./pages/sign-in/Welcome')),
});

const root = document.getElementById('root');
if (!root) throw new Error('The page has no element with the id "root".');

startServiceWorker();
createRoot(root).render(
  <Switch>
    {PUBLIC_PAGES.map(([path, Component]) => (
      <Route key={path} path={path}>
        <Providers anonymous>
          <Suspense>
            <Component />
          </Suspense>
        </Providers>
      </Route>
    ))}
    <Route>
      <Providers>
        <SignedIn>
          <Layout />
        </SignedIn>
      </Providers>
    </Route>
  </Switch>,
);
