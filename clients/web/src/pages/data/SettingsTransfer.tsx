import { Alert, Button, FileInput, Group, Text } from '@mantine/core';
import type { Input, SettingsImport } from '@voltrail/client';
import { useState } from 'react';
import { api, DataTable, IfMayChange, messageOf, Panel, saveText, toast, useAction } from '../../kit';

type SettingsFile = Input<'portable.importSettings'>;

const KINDS = [
  ['price_feeds', 'Price feeds'],
  ['geofences', 'Geofences'],
  ['channels', 'Channels'],
  ['alert_rules', 'Alert rules'],
  ['automations', 'Automations'],
  ['schedules', 'Schedules'],
] as const;

async function saveSettings(): Promise<void> {
  const text = JSON.stringify(await api.portable.exportSettings(), null, 2);
  saveText('voltrail-settings.json', text, 'application/json');
}

export function SettingsTransfer() {
  const [settings, setSettings] = useState<SettingsFile>();
  const load = useAction('portable.importSettings');

  async function choose(file: File | null): Promise<void> {
    load.reset();
    if (!file) return;
    try {
      const parsed: SettingsFile = JSON.parse(await file.text());
      setSettings(parsed);
      load.mutate({ ...parsed, dry_run: true });
    } catch {
      toast(`${file.name} is not a settings export: it is not JSON`, 'error');
    }
  }

  return (
    <>
      <Panel
        title="Export settings"
        actions={
          <Button onClick={() => saveSettings().catch((error) => toast(messageOf(error), 'error'))}>
            Download
          </Button>
        }
      >
        <Text size="sm">
          Your preferences, geofences, channels, rules, automations and schedules, without their secrets.
        </Text>
      </Panel>
      <IfMayChange>
        <Panel title="Import settings">
          <FileInput
            label="Settings file"
            description="You see what it would add before anything changes"
            placeholder="Choose a file"
            accept=".json"
            clearable
            clearButtonProps={{ 'aria-label': 'Clear the file' }}
            onChange={choose}
          />
          {load.error && <Alert color="red">{messageOf(load.error)}</Alert>}
          {load.data && <Report report={load.data} />}
          {load.data?.dry_run && (
            <Group justify="flex-end">
              <Button
                onClick={() =>
                  load.mutate(
                    { ...settings, dry_run: false },
                    { onSuccess: () => toast('Settings imported') },
                  )
                }
              >
                Import
              </Button>
            </Group>
          )}
        </Panel>
      </IfMayChange>
    </>
  );
}

function Report({ report }: { report: SettingsImport }) {
  return (
    <>
      <DataTable
        label="Entries in the file"
        rows={KINDS}
        columns={[
          { title: 'Kind', cell: ([, label]) => label },
          { title: report.dry_run ? 'To add' : 'Added', right: true, cell: ([kind]) => report[kind].added },
          { title: 'Already here', right: true, cell: ([kind]) => report[kind].kept },
        ]}
      />
      {report.notices.map((notice) => (
        <Alert key={notice} color="yellow">
          {notice}
        </Alert>
      ))}
    </>
  );
}
