import { type Config, publicOrigin } from '../../platform/config/index.js';
import type { Visit } from './visit.js';

export function globalSettings({ format }: Visit, config: Config): object {
  return {
    settings: {
      setting_id: 1,
      account_info: { inserted_at: format.time(null), updated_at: format.time(null) },
      teslamate_units: format.units,
      teslamate_webgui: { preferred_range: 'rated', language: 'en' },
      teslamate_urls: { base_url: publicOrigin(config) ?? '', grafana_url: '' },
    },
  };
}
