import {
  ActionIcon,
  Alert,
  AppShell,
  Badge,
  Button,
  Container,
  Group,
  Loader,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Moon, Sun } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { Empty, LiveUpdates, Page, useAction, useAiFeatures, useMe, useStreamStatus } from '../kit';
import './shell.css';
import { BottomTabs } from './BottomTabs';
import logo from './logo.svg';
import { Menu } from './Menu';
import { Offline, useUnreachable } from './Offline';
import { PageBoundary } from './PageBoundary';
import { SECTIONS, useAvailable } from './pages';
import { SignOut } from './SignOut';

const STREAM = {
  connecting: { color: 'gray', text: 'Connecting' },
  open: { color: 'teal', text: 'Live' },
  down: { color: 'orange', text: 'Not live: polling' },
};

function Header(): ReactNode {
  const stream = STREAM[useStreamStatus()];
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <Group h="100%" px="md" gap="sm" wrap="nowrap">
      <img src={logo} width={26} height={26} alt="" />
      <Text fw={700} size="lg" mr="auto">
        Voltrail
      </Text>
      <Badge role="status" variant="dot" color={stream.color} tt="none" size="lg" fw={500}>
        {stream.text}
      </Badge>
      <ActionIcon
        variant="subtle"
        color="gray"
        size="lg"
        aria-label={`Use the ${other} theme`}
        onClick={() => setColorScheme(other)}
      >
        {other === 'dark' ? <Moon size={17} /> : <Sun size={17} />}
      </ActionIcon>
    </Group>
  );
}

function Impersonation(): ReactNode {
  const me = useMe();
  const end = useAction('impersonation.end');
  if (!me?.impersonated_by) return null;
  return (
    <Alert color="orange" mb="md" title={`You are acting as ${me.subject}`}>
      <Button
        variant="default"
        size="xs"
        onClick={() => end.mutate({}, { onSuccess: () => location.reload() })}
      >
        Be {me.impersonated_by} again
      </Button>
    </Alert>
  );
}

export function Layout(): ReactNode {
  const [opened, { toggle, close }] = useDisclosure();
  const [path] = useLocation();
  const features = useAiFeatures();
  const available = useAvailable();
  const me = useMe();
  // With nothing loaded yet, a page would only repeat the notice.
  const blank = useUnreachable() && !me;
  return (
    <AppShell
      header={{ height: { base: 48, sm: 56 } }}
      footer={{ height: { base: 'calc(56px + env(safe-area-inset-bottom))', sm: 0 } }}
      navbar={{ width: 210, breakpoint: 'sm', collapsed: { mobile: !opened } }}
      padding={{ base: 'sm', sm: 'md' }}
    >
      <LiveUpdates />
      <AppShell.Header>
        <Header />
      </AppShell.Header>
      <AppShell.Navbar aria-label="Pages" className="menu" data-closed={!opened || undefined} px="xs">
        <Menu onNavigate={close} />
        <SignOut />
      </AppShell.Navbar>
      <AppShell.Main>
        <Container size={1280} px={0}>
          <Impersonation />
          <Offline />
          <PageBoundary key={path}>
            <Suspense fallback={<Loader role="img" aria-label="Loading" m="xl" />}>
              <Switch>
                {Object.values(SECTIONS)
                  .flat()
                  .filter((page) => !blank && available(page))
                  .map((page) => (
                    <Route key={page.path} path={page.path}>
                      <page.Component />
                    </Route>
                  ))}
                <Route>
                  {features && (
                    <Page title="Not found">
                      <Empty>There is no page at this address, or none for your role.</Empty>
                    </Page>
                  )}
                </Route>
              </Switch>
            </Suspense>
          </PageBoundary>
        </Container>
      </AppShell.Main>
      <AppShell.Footer hiddenFrom="sm">
        <BottomTabs menuOpened={opened} onMenu={toggle} onNavigate={close} />
      </AppShell.Footer>
    </AppShell>
  );
}
