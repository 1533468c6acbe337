import { Accordion, Alert, Anchor, Badge, Button, Group, Progress, Stack, Text } from '@mantine/core';
import { useIsMutating } from '@tanstack/react-query';
import type { Diagnosis, DoctorFinding, DoctorStatus } from '@voltrail/client';
import { type ReactNode, useEffect, useState } from 'react';
import { Link } from 'wouter';
import { Loaded, Page, useApi } from '../../kit';
import { RelayPanel } from './RelayPanel';
import {
  ApplicationStep,
  KeyStep,
  LinkStep,
  PairingStep,
  RegistrationStep,
  SealingKeyNotice,
  StreamStep,
  SyncStep,
} from './setupActions';

const STEPS = [
  { title: 'Create a Tesla application', checks: ['settings', 'fleet-api'], Action: ApplicationStep },
  { title: 'Generate a key', checks: ['key'], Action: KeyStep },
  { title: 'Register your domain', checks: ['registration'], Action: RegistrationStep },
  { title: 'Link your Tesla account', checks: ['link'], Action: LinkStep },
  { title: 'Bring in your cars', checks: ['vehicles'], Action: SyncStep },
  { title: 'Pair the key', checks: ['proxy', 'pairing'], Action: PairingStep },
  { title: 'Stream live data', checks: ['telemetry-server', 'streaming', 'signals'], Action: StreamStep },
];

/** The accordion makes element ids of its values, and those take no spaces. */
const idOf = (title: string): string => title.replaceAll(' ', '-');

const LOOKS: Record<DoctorStatus, { label: string; color: string }> = {
  ok: { label: 'Done', color: 'teal' },
  failed: { label: 'To do', color: 'orange' },
  skipped: { label: 'Waiting', color: 'gray' },
};

function statusOf(findings: DoctorFinding[]): DoctorStatus {
  if (findings.some(({ status }) => status === 'failed')) return 'failed';
  return findings.length > 0 && findings.every(({ status }) => status === 'ok') ? 'ok' : 'skipped';
}

function Steps({ checks, through_relay }: Diagnosis): ReactNode {
  const steps = STEPS.map((step) => {
    const findings = checks.filter(({ name }) => step.checks.includes(name));
    return { ...step, findings, status: statusOf(findings) };
  });
  const done = steps.filter(({ status }) => status === 'ok').length;
  const next = steps.find(({ status }) => status !== 'ok')?.title ?? null;
  // The user's choice of step holds until the set-up moves on.
  const [chosen, choose] = useState({ during: next, title: next });
  const open = chosen.during === next ? chosen.title : next;
  return (
    <Stack maw={820} style={{ overflowWrap: 'anywhere' }}>
      <Text role="status">
        {done} of {steps.length} steps done
      </Text>
      <Progress aria-label="Set-up progress" color="teal" value={(100 * done) / steps.length} />
      {next === null && (
        <Alert color="teal" title="Every check passes">
          <Anchor component={Link} href="/">
            See your cars
          </Anchor>
        </Alert>
      )}
      <Accordion
        variant="separated"
        order={2}
        value={open && idOf(open)}
        onChange={(id) =>
          choose({ during: next, title: steps.find(({ title }) => idOf(title) === id)?.title ?? null })
        }
      >
        {steps.map(({ title, findings, status, Action }, index) => (
          <Accordion.Item key={title} value={idOf(title)}>
            <Accordion.Control>
              <Group justify="space-between" wrap="nowrap" pr="sm">
                <Text fw={600} flex={1}>
                  {index + 1}. {title}
                </Text>
                <Badge variant="light" color={LOOKS[status].color}>
                  {LOOKS[status].label}
                </Badge>
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              <Stack gap="sm">
                {findings.map((finding) => (
                  <Alert key={finding.name} role="status" p="xs" color={LOOKS[finding.status].color}>
                    {finding.message}
                  </Alert>
                ))}
                {!through_relay && <Action />}
              </Stack>
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Stack>
  );
}

export default function Setup(): ReactNode {
  // Each run calls Tesla for every car, so it follows the user's actions and not live events.
  const diagnosis = useApi('doctor.run', {}, { enabled: false });
  const { refetch } = diagnosis;
  const acting = useIsMutating() > 0;
  useEffect(() => {
    if (!acting) void refetch();
  }, [acting, refetch]);
  return (
    <Page
      title="Set-up"
      subtitle="From a Tesla application to live data. The checks wake no car."
      actions={
        <Button variant="default" loading={diagnosis.isFetching} onClick={() => diagnosis.refetch()}>
          Check again
        </Button>
      }
    >
      <SealingKeyNotice />
      <RelayPanel />
      <Loaded query={diagnosis}>{(data) => <Steps {...data} />}</Loaded>
    </Page>
  );
}
