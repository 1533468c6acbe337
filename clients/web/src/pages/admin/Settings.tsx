import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { Settings as StoredSettings } from '@voltrail/client';
import { ConfirmButton, Form, Loaded, Page, Panel, Sections, useAction, useApi, useMe } from '../../kit';
import { StreetSettings } from '../../map';
import { CarOwners } from '../fleet/CarOwners';
import { TeslaAccount } from '../fleet/TeslaAccount';
import { Groups } from './Groups';
import { Integrations } from './Integrations';
import { Preferences } from './Preferences';

export default function Settings() {
  return (
    <Page title="Settings">
      <Sections
        tabs={[
          { value: 'general', label: 'General', content: <General /> },
          { value: 'integrations', label: 'Integrations', content: <Integrations /> },
        ]}
      />
    </Page>
  );
}

function General() {
  const settings = useApi('settings.get');
  const role = useMe()?.role;
  return (
    <>
      <Loaded query={settings}>
        {(stored) => (
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Preferences stored={stored} />
            {role === 'admin' && <VendorSpending stored={stored} />}
          </SimpleGrid>
        )}
      </Loaded>
      <StreetSettings />
      <TeslaAccount />
      <Groups editable={role !== undefined && role !== 'viewer'} />
      <CarOwners />
    </>
  );
}

function VendorSpending({ stored }: { stored: StoredSettings }) {
  const update = useAction('settings.update', { success: 'Budget saved' });
  const suspend = useAction('settings.suspendApi');
  const suspended = stored.api_suspended;
  return (
    <Stack>
      <Panel title="Tesla API budget">
        <Form
          fields={[
            {
              name: 'monthly_budget_usd',
              label: 'Monthly budget (USD)',
              type: 'number',
              required: true,
              min: 0,
              max: 1_000_000,
              hint: 'For the whole install. The System page compares the forecast with it.',
            },
          ]}
          initial={{ monthly_budget_usd: stored.monthly_budget_usd }}
          submitLabel="Save budget"
          onSubmit={(_, changes) => update.mutateAsync(changes)}
        />
      </Panel>
      <Panel title="Calls to Tesla">
        <Stack align="flex-start">
          <Text size="sm" role="status">
            {suspended
              ? 'Suspended. Polling has stopped and commands are refused, for every user.'
              : 'Allowed. Suspending them stops polling and refuses commands, for every user.'}
          </Text>
          <ConfirmButton
            question={suspended ? 'Resume calls to Tesla?' : 'Suspend calls to Tesla for every user?'}
            danger={!suspended}
            loading={suspend.isPending}
            onConfirm={() => suspend.mutate({ suspended: !suspended })}
          >
            {suspended ? 'Resume calls' : 'Suspend calls'}
          </ConfirmButton>
        </Stack>
      </Panel>
    </Stack>
  );
}
