import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { Loaded, Page, Sections, useApi } from '../../kit';
import { ExportJobs } from './ExportJobs';
import { ScheduledExports } from './ScheduledExports';
import { SettingsTransfer } from './SettingsTransfer';

export default function Export() {
  return (
    <Page title="Export">
      <Sections
        tabs={[
          { value: 'files', label: 'Files', content: <ExportJobs /> },
          {
            value: 'scheduled',
            label: 'Scheduled',
            content: (
              <WithLogins feature="Scheduled exports">
                <ScheduledExports />
              </WithLogins>
            ),
          },
          {
            value: 'settings',
            label: 'Settings',
            content: (
              <WithLogins feature="Settings export and import">
                <SettingsTransfer />
              </WithLogins>
            ),
          },
        ]}
      />
    </Page>
  );
}

function WithLogins({ feature, children }: { feature: string; children: ReactNode }) {
  return (
    <Loaded query={useApi('users.me')}>
      {({ mode }) =>
        mode === 'open' ? (
          <Alert title={`${feature} need logins`}>
            They belong to a user, and this server runs in open mode, where nobody signs in. The Access page
            turns sign-in on. Exports under Files and scheduled backups work without them.
          </Alert>
        ) : (
          children
        )
      }
    </Loaded>
  );
}
