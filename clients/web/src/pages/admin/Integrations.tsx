import type { ReactNode } from 'react';
import { useMe } from '../../kit';
import { HomeAssistant } from './IntegrationsHomeAssistant';
import { PhoneApps } from './IntegrationsPhoneApps';
import { TeslaMateIds } from './IntegrationsTeslaMateIds';

export function Integrations(): ReactNode {
  const me = useMe();
  if (!me) return null;
  return (
    <>
      <PhoneApps me={me} />
      {me.role === 'admin' && <HomeAssistant me={me} />}
      <TeslaMateIds />
    </>
  );
}
