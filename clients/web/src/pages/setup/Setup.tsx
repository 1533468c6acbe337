import { Accordion, Alert, Anchor, Badge, Group, Progress, Stack, Text } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import type { SetupStatus, SetupStep, SetupStepName } from '@voltrail/client';
import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import { Empty, Loaded, Page, useApi, useMe, useParam } from '../../kit';
import { EnableSignIn } from '../sign-in/EnableSignIn';
import { AccountStep } from './AccountStep';
import { ApplicationStep } from './ApplicationStep';
import { PairingStep, SignalStep, StreamingStep } from './carSteps';
import { useChores } from './chores';
import { DomainStep } from './DomainStep';
import { KeyTrouble, Outcome, Suspension } from './notices';
import type { StepProps } from './parts';
import { RelayStep } from './RelayStep';
import { SealingKeyStep } from './SealingKeyStep';
import { WayStep } from './WayStep';

const REFRESH_MS = { underWay: 2500, done: 60_000 };

function SignInStep({ status }: StepProps): ReactNode {
  const queries = useQueryClient();
  if (!status.install?.open) return <Text size="sm">Only people who sign in can use this server.</Text>;
  return (
    <>
      <Text size="sm">
        This server is about to be reachable from the internet, so it needs a lock first. Choose your name and
        password. You become its admin, and keep all that is here.
      </Text>
      <EnableSignIn onDone={() => void queries.invalidateQueries()} />
    </>
  );
}

const STEPS: Record<SetupStepName, { title: string; Body: ComponentType<StepProps> }> = {
  way: { title: 'Choose how to connect', Body: WayStep },
  sign_in: { title: 'Turn on sign-in', Body: SignInStep },
  domain: { title: 'Enter your domain', Body: DomainStep },
  application: { title: 'Create a Tesla application', Body: ApplicationStep },
  sealing_key: { title: 'Save the sealing key', Body: SealingKeyStep },
  relay: { title: "Enter the relay's token", Body: RelayStep },
  account: { title: 'Link your Tesla account', Body: AccountStep },
  pairing: { title: 'Pair your cars', Body: PairingStep },
  streaming: { title: 'Stream live data', Body: StreamingStep },
  signal: { title: 'See the first signal', Body: SignalStep },
};

const LOOKS: Record<SetupStep['state'], { label: string; color: string }> = {
  done: { label: 'Done', color: 'teal' },
  to_do: { label: 'To do', color: 'orange' },
  waiting: { label: 'Later', color: 'gray' },
  optional: { label: 'Optional', color: 'gray' },
};

const isLeft = ({ state }: SetupStep): boolean => state === 'to_do' || state === 'waiting';

function currentStep({ steps, install, link }: SetupStatus): SetupStepName | null {
  const next = steps.find(isLeft)?.name ?? null;
  // Tesla sends the browser back to the domain, so the owner moves there before going on.
  const isElsewhere = install?.public_url && install.public_url !== location.origin;
  return next === 'application' && isElsewhere && link.state === 'not_configured' ? 'domain' : next;
}

function Steps({ status }: { status: SetupStatus }): ReactNode {
  const { steps, install, link, suspended } = status;
  const [outcome, setOutcome] = useParam('outcome');
  const chores = useChores(status, outcome === 'ok');
  const done = steps.filter(({ state }) => state === 'done').length;
  const all = done + steps.filter(isLeft).length;
  const current = currentStep(status);
  // The user's choice of step holds until the set-up moves on.
  const [chosen, choose] = useState<{ during: string | null; name: string | null }>();
  // The step that closes may have been long, and the next is to be seen from its start.
  // biome-ignore lint/correctness/useExhaustiveDependencies: the change of step is the event
  useEffect(() => {
    window.scrollTo(0, 0);
  }, [current]);
  // A disconnection takes the set-up back, and what it has to say must stay in view.
  const isUndone = steps.some((step) => step.name === chosen?.name && step.state === 'to_do');
  const open = chosen && (chosen.during === current || isUndone) ? chosen.name : current;
  return (
    <Stack maw={820} gap="sm" style={{ overflowWrap: 'anywhere' }}>
      {steps.length > 1 && (
        <>
          <Text role="status">
            {done} of {all} steps done{suspended && ', and suspended'}
          </Text>
          <Progress aria-label="Set-up progress" color="teal" value={(100 * done) / all} />
        </>
      )}
      <Outcome outcome={outcome} linked={link.authenticated} onClose={() => setOutcome(null)} />
      <Suspension status={status} />
      <KeyTrouble status={status} />
      {current === null && (
        <Alert color="teal" title="Everything is set up">
          {status.cars.some(({ heard }) => heard) && 'Live data has arrived. '}
          <Anchor component={Link} href="/" underline="always" inherit>
            See your cars
          </Anchor>
        </Alert>
      )}
      <Accordion
        variant="separated"
        order={2}
        styles={{ label: { paddingBlock: 8 } }}
        value={open}
        onChange={(name) => choose({ during: current, name })}
      >
        {steps.map(({ name, state }, index) => {
          const { title, Body } = STEPS[name];
          const look = LOOKS[state === 'to_do' && name !== current ? 'waiting' : state];
          const needsAdmin = !install && name === current;
          return (
            <Accordion.Item key={name} value={name} mt={index > 0 ? 6 : 0}>
              <Accordion.Control>
                <Group justify="space-between" wrap="nowrap" gap="xs" pr="xs">
                  <Text size="sm" fw={600} flex={1}>
                    {index + 1}. {title}
                  </Text>
                  <Badge variant="light" miw="max-content" color={look.color}>
                    {look.label}
                  </Badge>
                </Group>
              </Accordion.Control>
              <Accordion.Panel>
                {name === open && (
                  <Stack gap="sm">
                    {state === 'waiting' ? (
                      <Text size="sm">
                        {needsAdmin
                          ? "An admin has to finish this server's own set-up first."
                          : 'This comes after the steps above.'}
                      </Text>
                    ) : (
                      <Body status={status} chores={chores} />
                    )}
                  </Stack>
                )}
              </Accordion.Panel>
            </Accordion.Item>
          );
        })}
      </Accordion>
    </Stack>
  );
}

export default function Setup(): ReactNode {
  const me = useMe();
  const isDone = useApi('setup.status', {}).data?.steps.some(isLeft) === false;
  const status = useApi('setup.status', {}, { refetchMs: isDone ? REFRESH_MS.done : REFRESH_MS.underWay });
  return (
    <Page title="Set-up" subtitle="Connect your cars, one step at a time. You can leave and come back.">
      {me?.role === 'viewer' ? (
        <Empty>You can look at the cars that are shared with you. To add your own, ask an admin.</Empty>
      ) : (
        <Loaded query={status}>{(data) => me && <Steps status={data} />}</Loaded>
      )}
    </Page>
  );
}
