// Written by `npm run codegen` from the router. Do not edit.

export type AccessLevel = "viewer" | "driver" | "owner";
export type AiDraft = {
  /** Null when the model made no draft */
  kind: AiDraftKind | null;
  /** The body for POST /alerts/rules or POST /automations, or null */
  draft: unknown;
  /** The model's words, as plain text */
  explanation: string;
};
export type AiDraftKind = "alert_rule" | "automation";
export type AiFeature = "chat" | "summaries" | "rules" | "mcp";
export type AiProviderHealth = {
  status: AiProviderStatus;
  provider: string | null;
  model: string | null;
  model_listed: boolean | null;
  message: string;
};
export type AiProviderStatus = "ok" | "model_not_listed" | "not_configured";
export type AiSummary = {
  /** The model's words, as plain text */
  summary: string;
  /** What it was given, in your units */
  figures: unknown;
};
export type Alert = {
  id: number;
  vehicle_id: number;
  rule_id: number | null;
  type: AlertType;
  severity: AlertSeverity;
  message: string;
  data: unknown;
  read: boolean;
  occurred_at: string;
  created_at: string;
};
export type AlertChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "alert";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Alert | null;
};
export type AlertDeletedWebhookEvent = {
  type: "alert.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "alert";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type AlertEvent = {
  id: number;
  vehicle_id: number;
  rule_id: number | null;
  type: AlertType;
  severity: AlertSeverity;
  message: string;
  data: unknown;
  read: boolean;
  occurred_at: string;
  created_at: string;
  event: "alert";
  /** Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id */
  cursor?: string;
};
export type AlertRule = {
  id: number;
  name: string;
  type: AlertType;
  threshold: number | null;
  vehicle_id: number | null;
  group_id: number | null;
  geofence_id: number | null;
  channel_ids: Array<number> | null;
  severity: AlertSeverity;
  params: unknown;
  command: unknown;
  enabled: boolean;
  /** The deletions that switched it off. Empty again once it has others in their place */
  missing: Array<MissingReferent>;
  created_at: string;
  updated_at: string;
};
export type AlertSeverity = "info" | "warning" | "critical";
export type AlertTrial = {
  firings: Array<AlertTrialFiring>;
  truncated: boolean;
};
export type AlertTrialFiring = {
  at: string;
  message: string;
};
export type AlertType = "battery_low" | "speed_limit" | "geofence_enter" | "geofence_exit" | "sentry_mode" | "drive_ended" | "charge_complete" | "charge_interrupted" | "not_plugged_in" | "left_unlocked" | "left_open" | "tire_pressure_low" | "cabin_hot" | "update_available" | "vehicle_warning" | "connection_broken" | "budget" | "signal";
export type AlertUpdatedWebhookEvent = {
  type: "alert.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "alert";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Alert;
  };
};
export type ApiKey = {
  id: number;
  name: string;
  /** The start of the key, to recognise it by */
  key_prefix: string;
  scopes: Array<KeyScope>;
  /** Null means all its user's vehicles */
  vehicle_ids: Array<number> | null;
  expires_at: string | null;
  /** Updated at most once a minute */
  last_used_at: string | null;
  revoked: boolean;
  revoked_at: string | null;
  created_at: string;
};
export type ApiLog = {
  id: number;
  timestamp: string;
  vehicle_id: number | null;
  method: string;
  path: string;
  via: string;
  /** Null when no reply came */
  status_code: number | null;
  duration_ms: number;
  /** `data`, `command` or `wake`; null when free */
  billing: string | null;
  /** JSON with secrets masked, cut at 4,000 characters */
  request_body: string | null;
  error: string | null;
};
export type ApiLogStats = {
  total_calls: number;
  billed_calls: number;
  /** Calls with no reply, or a status of 400 or more */
  error_count: number;
  /** From 0 to 1 */
  error_rate: number | null;
  avg_duration_ms: number | null;
  p95_duration_ms: number | null;
  by_status: Array<ApiStatusCount>;
};
export type ApiStatusCount = {
  status_code: number | null;
  count: number;
};
export type ApiSuspension = {
  suspended: boolean;
};
export type ApiUsage = {
  /** Ever, the free ones included */
  total_calls: number;
  /** Since midnight in your time zone */
  calls_today: number;
  month_start: string;
  month_end: string;
  signals: number;
  commands: number;
  data_requests: number;
  wakes: number;
  estimated_usd: number;
  /** For the whole month, at the rate so far */
  forecast_usd: number;
  budget_usd: number;
  /** The whole install's forecast exceeds the budget */
  over_budget: boolean;
  suspended: boolean;
  vehicles: Array<VehicleApiUsage>;
};
export type ApiUsageBucket = {
  start: string;
  signals: number;
  commands: number;
  data_requests: number;
  wakes: number;
  estimated_usd: number;
};
export type AttentionReason = "low_battery" | "tire_pressure" | "no_power" | "unlocked" | "silent" | "unavailable";
export type AuditEntry = {
  id: number;
  timestamp: string;
  /** The procedure, or `*` for the rest of a flood */
  action: string;
  /** In whose name the call was made. Null when nobody was identified */
  actor: string | null;
  /** The admin who made the call in the name of the actor */
  impersonator: string | null;
  api_key_id: number | null;
  address: string | null;
  outcome: AuditOutcome;
  error_code: string | null;
  /** The vehicles that the call named */
  vehicle_ids: Array<number>;
  details: {
    [key: string]: unknown;
  };
  /** The action in words */
  summary: string;
  /** The details in words, with the names that users, vehicles, keys and groups had at the time */
  facts: Array<AuditFact>;
  /** The reason that the caller gave */
  reason: string | null;
  api_key_name: string | null;
  /** How many calls the entry stands for */
  count: number;
  /** The time of the last of them */
  last_at: string;
};
export type AuditFact = {
  label: string;
  value: string;
};
export type AuditOutcome = "succeeded" | "failed" | "refused";
export type AuthMode = "open" | "forward_auth" | "login";
export type Automation = {
  id: number;
  name: string;
  vehicle_id: number;
  enabled: boolean;
  trigger: AutomationTrigger;
  rule_id: number | null;
  cron: string | null;
  next_run_at: string | null;
  conditions: Array<AutomationCondition>;
  actions: Array<AutomationAction>;
  channel_ids: Array<number> | null;
  /** The deletions that switched it off. Empty again once it has others in their place */
  missing: Array<MissingReferent>;
  /** Only in the reply that made it */
  webhook_token: string | null;
  created_at: string;
  updated_at: string;
};
export type AutomationAction = {
  type: AutomationActionType;
  command?: string;
  params?: {
    [key: string]: unknown;
  };
  message?: string;
};
export type AutomationActionType = "command" | "notification";
export type AutomationComparison = "eq" | "ne" | "lt" | "lte" | "gt" | "gte";
export type AutomationCondition = {
  type: AutomationConditionType;
  geofence_id?: number;
  /** False asks for the car to be elsewhere */
  inside?: boolean;
  after?: string;
  before?: string;
  /** 1 is Monday */
  weekdays?: Array<number>;
  field?: string;
  operator?: AutomationComparison;
  /** In the signal's SI unit */
  value?: unknown;
  /** An older reading counts as unknown */
  max_age_s?: number;
};
export type AutomationConditionType = "place" | "time" | "signal";
export type AutomationDryRun = {
  would_run: boolean;
  reason: string | null;
  conditions: Array<CheckedCondition>;
  actions: Array<AutomationAction>;
  /** Why its commands would not be sent now */
  commands_blocked: string | null;
};
export type AutomationPreset = {
  name: string;
  trigger: AutomationTrigger;
  cron: string | null;
  conditions: Array<AutomationCondition>;
  actions: Array<AutomationAction>;
};
export type AutomationRun = {
  id: number;
  automation_id: number;
  vehicle_id: number;
  trigger: AutomationTrigger;
  triggered_at: string;
  status: AutomationRunStatus;
  reason: string | null;
  outcome: AutomationRunOutcome;
  /** Why it failed */
  failure: string | null;
  /** Whether it was started by hand */
  manual: boolean;
  commands: Array<QueuedCommand>;
};
export type AutomationRunOutcome = "running" | "succeeded" | "failed" | "skipped";
export type AutomationRunStatus = "pending" | "ran" | "skipped" | "expired";
export type AutomationStarted = {
  run_id: number;
};
export type AutomationTrigger = "rule" | "cron" | "webhook";
export type BackupCodes = {
  /** Shown this once. Each works once */
  backup_codes: Array<string>;
};
export type BackupConfig = {
  id: number;
  name: string;
  schedule: string;
  /** Of the admin who last set the schedule */
  timezone: string;
  retention_days: number;
  storage_type: BackupStorageType;
  enabled: boolean;
  next_run_at: string | null;
  created_at: string;
};
export type BackupOrigin = "schedule" | "manual" | "upload";
export type BackupPreview = {
  format_version: number;
  schema_version: number;
  voltrail_version: string;
  created_at: string;
  size_bytes: number;
  checksum: string;
  tables: Array<BackupTable>;
};
export type BackupRun = {
  id: number;
  config_id: number | null;
  origin: BackupOrigin;
  status: BackupStatus;
  storage_type: BackupStorageType;
  filename: string;
  created_at: string;
  started_at: string | null;
  completed_at: string | null;
  size_bytes: number | null;
  checksum: string | null;
  error: string | null;
  /** The result of the last verification; null before the first */
  valid: boolean | null;
  verified_at: string | null;
};
export type BackupStatus = "pending" | "running" | "completed" | "failed";
export type BackupStorageType = "local" | "s3";
export type BackupTable = {
  name: string;
  rows: number;
};
export type BackupVerdict = {
  valid: boolean;
  checksum: string | null;
  error: string | null;
};
export type BatteryReport = {
  current_capacity_wh: number | null;
  /** When new if the source is `user`, or else when this pack's recording began */
  original_capacity_wh: number | null;
  original_source: OriginalCapacitySource | null;
  /** Since the original capacity. Without the user's figure, null until the first and the latest charges are different ones */
  degradation_percent: number | null;
  /** 100 less the degradation */
  health_score: number | null;
  /** The first charge after the latest lasting step in capacity */
  pack_changed_at: string | null;
  /** Just before that step */
  previous_capacity_wh: number | null;
  /** Two standard errors of the capacity */
  uncertainty_wh: number | null;
  /** The charges behind the capacity. Those of one plug-in count as one */
  charge_count: number;
  /** Why it is null */
  reason: CapacityReason | null;
  /** The car's own range, scaled to 100 % */
  rated_range_m: number | null;
  /** A full battery at the consumption of recent drives */
  projected_range_m: number | null;
};
export type BillSync = {
  /** Bills read */
  fetched: number;
  /** Charges that have a bill */
  matched: number;
};
export type BilledFee = {
  /** Tesla's word in lower case, such as `charging`, `parking` or `congestion` */
  type: string | null;
  amount: number;
  currency: string;
  /** For a fee by energy */
  energy_wh: number | null;
  /** For a fee by time at one rate */
  duration_s: number | null;
};
export type BuyerReport = {
  vin: string;
  made_on: string;
  odometer_m: number | null;
  first_charge_on: string | null;
  last_charge_on: string | null;
  charge_count: number;
  /** Of the energy added by chargers of a known kind */
  dc_percent: number | null;
  battery: BatteryReport;
  /** Newest first */
  months: Array<CapacityMonth>;
};
export type CapacityMonth = {
  /** YYYY-MM */
  month: string;
  /** Counts from 1. The month of a change shows the new pack only */
  pack: number;
  odometer_m: number | null;
  capacity_wh: number | null;
  /** Two standard errors of the capacity */
  uncertainty_wh: number | null;
  /** The charges behind the capacity. Those of one plug-in count as one */
  charge_count: number;
  /** Why it is null */
  reason: CapacityReason | null;
  /** The car's own range, scaled to 100 % */
  rated_range_m: number | null;
};
export type CapacityReason = "no_charges" | "no_usable_charges" | "too_uncertain";
export type CarChargeSchedule = {
  /** The car's own, which the `remove_…_schedule` commands take */
  id: number | null;
  name: string | null;
  enabled: boolean;
  one_time: boolean;
  /** Such as `Monday` */
  days: Array<string> | null;
  /** Where the schedule applies */
  latitude: number | null;
  longitude: number | null;
  /** Minutes after the car's local midnight */
  start_time: number | null;
  /** Minutes after the car's local midnight */
  end_time: number | null;
};
export type CarPreconditionSchedule = {
  /** The car's own, which the `remove_…_schedule` commands take */
  id: number | null;
  name: string | null;
  enabled: boolean;
  one_time: boolean;
  /** Such as `Monday` */
  days: Array<string> | null;
  /** Where the schedule applies */
  latitude: number | null;
  longitude: number | null;
  /** Minutes after the car's local midnight */
  precondition_time: number | null;
};
export type CarSchedules = {
  charge: Array<CarChargeSchedule> | null;
  precondition: Array<CarPreconditionSchedule> | null;
};
export type CertificateAuthority = {
  name: string;
  terms_url: string | null;
};
export type ChangePage = {
  /** Oldest first. Fewer than `limit` means that you are up to date */
  changes: Array<RecordChange>;
  /** Pass it as `after` in the next call */
  next: string;
};
export type ChangedRecord = {
  before: RepairRecord;
  after: RepairRecord;
  fields: Array<string>;
};
export type ChannelMinSeverity = "info" | "warning" | "critical";
export type ChannelPreferences = {
  min_severity: ChannelMinSeverity;
  /** Rule types that this channel does not get */
  muted_types: Array<string>;
};
export type ChannelTestResult = {
  success: boolean;
  message: string;
};
export type ChannelType = "email" | "webhook" | "telegram" | "pushover" | "ntfy" | "push";
export type ChargeChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "charge";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: ChargingSession | null;
};
export type ChargeDeletedWebhookEvent = {
  type: "charge.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "charge";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type ChargeEnergySource = "counter" | "energy_remaining" | "power" | "level";
export type ChargeEvent = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  duration_s: number;
  /** Into the battery */
  energy_added_wh: number | null;
  /** From the grid */
  energy_drawn_wh: number | null;
  /** Anything but `counter` is an estimate */
  energy_source: ChargeEnergySource | null;
  /** Nobody saw it: the battery gained energy during a silence */
  inferred: boolean;
  /** The start of the first charge of the same plug-in, which pays its fee */
  plugged_in_at: string | null;
  max_power_w: number | null;
  charger_type: ChargerType | null;
  cost: number | null;
  currency: string | null;
  cost_source: CostSource | null;
  place: string | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_range_m: number | null;
  end_range_m: number | null;
  odometer_m: number | null;
  latitude: number | null;
  longitude: number | null;
  outside_temp_avg_c: number | null;
  /** The Supercharger's name on Tesla's bill */
  billed_site_name: string | null;
  /** What Tesla billed for. Null where it bills by time */
  billed_energy_wh: number | null;
  /** The lines of Tesla's bill, even if a cost was typed */
  billed_fees: Array<BilledFee> | null;
  /** `prices_missing`: its place's feed has no price yet for some of its energy */
  cost_note: CostNote | null;
  event: "charge";
  /** Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id */
  cursor?: string;
};
export type ChargePlan = {
  id: number;
  vehicle_id: number;
  /** Null once its place is deleted. It is off until it has another */
  geofence_id: number | null;
  enabled: boolean;
  /** The battery level to reach, in percent */
  target_level: number;
  /** Under this level, in percent, it charges at once at any price */
  min_level: number;
  /** As HH:MM, in the owner's time zone */
  ready_by: string;
  /** The days of `ready_by`. 1 is Monday, and null is every day */
  weekdays: Array<number> | null;
  /** It aims to finish this long before `ready_by` */
  margin_s: number;
  /** Outside the planned hours, follow the place's solar surplus */
  solar: boolean;
};
export type ChargePlanPhase = "off" | "away" | "unplugged" | "waiting" | "charging" | "solar" | "minimum" | "overridden" | "done";
export type ChargePlanPrice = {
  start: string;
  end: string;
  price_per_kwh: number | null;
};
export type ChargePlanProblem = {
  code: ChargePlanProblemCode;
  message: string;
};
export type ChargePlanProblemCode = "not_started" | "at_risk" | "stopped" | "no_schedule" | "command_failed" | "no_data" | "no_prices" | "budget" | "suspended" | "no_right" | "not_undone";
export type ChargePlanRun = {
  id: number;
  charge_plan_id: number | null;
  vehicle_id: number;
  geofence_id: number | null;
  started_at: string;
  ended_at: string | null;
  /** Its last deadline */
  ready_by: string;
  /** The battery level to reach, in percent */
  target_level: number | null;
  /** In percent */
  start_level: number | null;
  /** In percent */
  end_level: number | null;
  /** What Tesla bills for its commands, wakes and reads */
  fees_usd: number;
};
export type ChargePlanStatus = {
  phase: ChargePlanPhase;
  /** The battery's level, in percent */
  level: number | null;
  /** The plan's, or the limit that was since chosen in the car */
  target_level: number;
  /** The deadline that it works towards. One that was missed stays until it is met */
  ready_by: string;
  /** When charging next starts or ends */
  next_at: string | null;
  /** While the car is away or unplugged, what it would do if plugged in now */
  windows: Array<ChargePlanWindow>;
  prices: Array<ChargePlanPrice>;
  currency: string;
  /** Of the energy that is still to be charged */
  cost: number | null;
  /** Of the same energy, charged from now on */
  cost_if_immediate: number | null;
  /** Whether there is time to reach the target */
  reachable: boolean;
  /** The car has confirmed a schedule for every start that lies ahead */
  held_by_car: boolean;
  /** The place's last reading, for a plan that follows the sun */
  export_power_w: number | null;
  problem: ChargePlanProblem | null;
  /** One sentence on what happens next */
  summary: string;
};
export type ChargePlanWindow = {
  start: string;
  end: string;
};
export type ChargePreview = {
  windows: Array<ChargePreviewWindow>;
  /** At the wall */
  energy_wh: number;
  /** Of the electricity alone. Null if the price of any of it is unknown */
  cost: number | null;
  /** Of the same energy, taken from `from` on without a pause */
  cost_if_immediate: number | null;
  /** For the windows after the first */
  fees: number;
  currency: string;
  /** False if even charging at once ends after `ready_by` */
  reachable: boolean;
};
export type ChargePreviewWindow = {
  start: string;
  end: string;
};
export type ChargeSavings = {
  currency: string;
  /** The stays under a plan that are compared */
  runs: number;
  /** Stays whose energy or prices are unknown. Only their fees count */
  runs_left_out: number;
  /** At the wall */
  energy_wh: number;
  /** The part of it that came from the house's surplus */
  solar_wh: number;
  /** Of the electricity alone */
  cost: number;
  /** Of the same energy from the grid, at full power from plugging in */
  cost_if_immediate: number;
  /** Tesla's, for the plans' commands, wakes and reads */
  fees: number;
  /** `cost_if_immediate` less `cost` and `fees` */
  saving: number;
};
export type ChargeUpdatedWebhookEvent = {
  type: "charge.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "charge";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: ChargingSession;
  };
};
export type ChargerTotals = {
  charge_count: number;
  energy_added_wh: number | null;
  charger_type: ChargerType | null;
  duration_s: number;
};
export type ChargerType = "ac" | "dc";
export type ChargingCurvePoint = {
  battery_level: number;
  /** The median over the charges */
  power_w: number;
  max_power_w: number;
  charge_count: number;
};
export type ChargingLosses = {
  charge_count: number;
  energy_drawn_wh: number | null;
  energy_added_wh: number | null;
  energy_lost_wh: number | null;
  loss_percent: number | null;
};
export type ChargingPrice = {
  charge_count: number;
  energy_added_wh: number | null;
  currency: string;
  amount: number;
  /** Per kWh added to the battery */
  cost_per_kwh: number | null;
  /** `amount` over the share of the distance that these charges have of all energy added */
  cost_per_100km: number | null;
};
export type ChargingReading = {
  timestamp: string;
  /** Percent */
  battery_level: number | null;
  /** Range gained, in m/s */
  charge_rate: number | null;
  /** W */
  charger_power: number | null;
  /** V: the grid's on AC, the pack's on DC */
  voltage: number | null;
  /** A: the grid's on AC, the pack's on DC */
  current: number | null;
  /** A: the most that the charger offers */
  max_current: number | null;
  /** As the car states them. Many say 2 for three */
  phases: number | null;
  /** So far: the session's energy, as its counter or else the level rose */
  energy_added_wh: number | null;
  /** Percent */
  usable_battery_level: number | null;
  rated_range_m: number | null;
  ideal_range_m: number | null;
  outside_temp_c: number | null;
  battery_heater_on: boolean | null;
  not_enough_power_to_heat: boolean | null;
  /** Such as `IEC` or `SAE` */
  cable_type: string | null;
  fast_charger_present: boolean | null;
  /** Such as `Supercharger` or `Combo` */
  fast_charger_type: string | null;
};
export type ChargingSession = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  duration_s: number;
  /** Into the battery */
  energy_added_wh: number | null;
  /** From the grid */
  energy_drawn_wh: number | null;
  /** Anything but `counter` is an estimate */
  energy_source: ChargeEnergySource | null;
  /** Nobody saw it: the battery gained energy during a silence */
  inferred: boolean;
  /** The start of the first charge of the same plug-in, which pays its fee */
  plugged_in_at: string | null;
  max_power_w: number | null;
  charger_type: ChargerType | null;
  cost: number | null;
  currency: string | null;
  cost_source: CostSource | null;
  place: string | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_range_m: number | null;
  end_range_m: number | null;
  odometer_m: number | null;
  latitude: number | null;
  longitude: number | null;
  outside_temp_avg_c: number | null;
  /** The Supercharger's name on Tesla's bill */
  billed_site_name: string | null;
  /** What Tesla billed for. Null where it bills by time */
  billed_energy_wh: number | null;
  /** The lines of Tesla's bill, even if a cost was typed */
  billed_fees: Array<BilledFee> | null;
  /** `prices_missing`: its place's feed has no price yet for some of its energy */
  cost_note: CostNote | null;
};
export type ChargingTelemetryReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** Percent */
  battery_level: number | null;
  /** Metres of range per second */
  charge_rate: number | null;
  /** Metres of range per second */
  charge_rate_mps: number | null;
  /** W, the highest of ACChargingPower, DCChargingPower */
  charger_power: number | null;
  /** W, the highest of ACChargingPower, DCChargingPower */
  charger_power_w: number | null;
  /** V */
  charger_voltage: number | null;
  /** V */
  charger_voltage_v: number | null;
  /** A */
  charger_current: number | null;
  /** A */
  charger_current_a: number | null;
  /** Wh */
  charge_energy_added: number | null;
  /** Wh */
  charge_energy_added_wh: number | null;
  /** s */
  time_to_full_charge: number | null;
  /** s */
  time_to_full_charge_s: number | null;
  /** The signal DetailedChargeState */
  charging_state: string | null;
};
export type ChatCall = {
  tool: string;
  args: unknown;
  error: string | null;
  links: Array<ChatLink>;
};
export type ChatCallEvent = {
  tool: string;
  args: unknown;
  error: string | null;
  links: Array<ChatLink>;
  event: "call";
};
export type ChatConfirmation = {
  id: number;
  tool: string;
  /** Written by the server from the arguments, not by the model */
  description: string;
  /** With PINs and passwords masked */
  args: unknown;
  destructive: boolean;
  status: ChatProposalStatus;
  error: string | null;
  expires_at: string;
  result: unknown;
  links: Array<ChatLink>;
};
export type ChatDoneEvent = {
  response: string;
  session_id: number;
  calls: Array<ChatCall>;
  proposals: Array<ChatProposal>;
  event: "done";
};
export type ChatEvent = ChatTextEvent | ChatCallEvent | ChatProposalEvent | ChatDoneEvent;
export type ChatLink = {
  /** vehicle, drive, charge, geofence or alert */
  kind: string;
  id: number;
  /** In the web app */
  path: string;
};
export type ChatMessage = {
  id: number;
  session_id: number;
  role: ChatRole;
  content: string;
  timestamp: string;
  calls: Array<ChatCall>;
  proposals: Array<ChatProposal>;
};
export type ChatProposal = {
  id: number;
  tool: string;
  /** Written by the server from the arguments, not by the model */
  description: string;
  /** With PINs and passwords masked */
  args: unknown;
  destructive: boolean;
  status: ChatProposalStatus;
  error: string | null;
  expires_at: string;
};
export type ChatProposalEvent = {
  id: number;
  tool: string;
  /** Written by the server from the arguments, not by the model */
  description: string;
  /** With PINs and passwords masked */
  args: unknown;
  destructive: boolean;
  status: ChatProposalStatus;
  error: string | null;
  expires_at: string;
  event: "proposal";
};
export type ChatProposalStatus = "pending" | "running" | "confirmed" | "failed" | "rejected" | "expired";
export type ChatReply = {
  response: string;
  session_id: number;
  calls: Array<ChatCall>;
  proposals: Array<ChatProposal>;
};
export type ChatRole = "user" | "assistant";
export type ChatSession = {
  id: number;
  /** The start of the first question */
  title: string;
  message_count: number;
  created_at: string;
  updated_at: string;
};
export type ChatTextEvent = {
  event: "text";
  text: string;
};
export type CheckedCondition = {
  type: AutomationConditionType;
  geofence_id?: number;
  /** False asks for the car to be elsewhere */
  inside?: boolean;
  after?: string;
  before?: string;
  /** 1 is Monday */
  weekdays?: Array<number>;
  field?: string;
  operator?: AutomationComparison;
  /** In the signal's SI unit */
  value?: unknown;
  /** An older reading counts as unknown */
  max_age_s?: number;
  /** Null is unknown */
  holds: boolean | null;
};
export type CircleContents = {
  charge_count: number;
  /** Drives that ended in it */
  visit_count: number;
};
export type ClimateReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** °C */
  inside_temp: number | null;
  /** °C */
  inside_temp_c: number | null;
  /** °C */
  outside_temp: number | null;
  /** °C */
  outside_temp_c: number | null;
  /** °C */
  driver_temp_setting: number | null;
  /** °C */
  driver_temp_setting_c: number | null;
  /** °C */
  passenger_temp_setting: number | null;
  /** °C */
  passenger_temp_setting_c: number | null;
  /** HvacPower is not Off */
  is_climate_on: boolean | null;
  /** Level */
  fan_status: number | null;
  /** Level */
  seat_heater_left: number | null;
  /** Level */
  seat_heater_right: number | null;
  /** The signal ClimateKeeperMode */
  climate_keeper_mode: string | null;
};
export type ClosePreview = {
  before: RepairRecord;
  /** The record, and any gap that it leaves */
  after: Array<RepairRecord>;
};
export type CommandInfo = {
  name: string;
  group: string;
  /** The vendor's name for it */
  upstream: string;
  /** A user with TOTP needs a fresh code */
  destructive: boolean;
  /** JSON Schema of `params` */
  params_schema: {
    [key: string]: unknown;
  };
};
export type CommandJob = {
  id: number;
  group_id: number | null;
  command: string;
  /** Under the vendor's names, with PINs masked */
  params: {
    [key: string]: unknown;
  };
  wake: boolean;
  status: CommandJobStatus;
  /** The number of cars */
  total: number;
  counts: CommandJobCounts;
  estimate: CommandJobEstimate | null;
  created_at: string;
  /** Nothing is sent after this */
  expires_at: string;
};
export type CommandJobCounts = {
  pending: number;
  sending: number;
  succeeded: number;
  failed: number;
  unknown: number;
  expired: number;
  suspended: number;
  capped: number;
  cancelled: number;
};
export type CommandJobEstimate = {
  commands: number;
  /** One for each car that is not known to be awake, if the job wakes cars */
  wakes: number;
  /** Some commands first ask the car for its state */
  data_requests: number;
  cost_usd: number;
  /** If every car has to be woken */
  max_cost_usd: number;
  /** Of the install's monthly budget, before this job */
  budget_left_usd: number;
  /** If not, the job is refused */
  within_budget: boolean;
  /** About how long until the last car's turn */
  wait_s: number;
};
export type CommandJobReceipt = {
  /** Null in a dry run */
  id: number | null;
  group_id: number | null;
  command: string;
  /** Under the vendor's names, with PINs masked */
  params: {
    [key: string]: unknown;
  };
  wake: boolean;
  /** Null in a dry run */
  status: CommandJobStatus | null;
  /** The number of cars */
  total: number;
  counts: CommandJobCounts;
  estimate: CommandJobEstimate | null;
  created_at: string;
  /** Nothing is sent after this */
  expires_at: string;
  dry_run: boolean;
};
export type CommandJobResult = {
  job_id: number;
  vehicle_id: number;
  vin: string | null;
  status: QueuedCommandStatus;
  /** The code that a single command would have failed with */
  error_code: string | null;
  error: string | null;
  attempts: number;
  /** When its last turn came */
  started_at: string | null;
};
export type CommandJobStatus = "running" | "finished" | "cancelled";
export type CommandRecord = {
  id: number;
  vehicle_id: number;
  user_id: number | null;
  command: string;
  /** Under the vendor's names, with PINs masked */
  params: {
    [key: string]: unknown;
  };
  /** What sent it, such as `api`, `home_assistant` or `automation:7` */
  source: string;
  status: CommandStatus;
  error_code: string | null;
  error: string | null;
  created_at: string;
  finished_at: string | null;
};
export type CommandReply = {
  message: string;
  /** The vendor's `response` */
  result: {
    [key: string]: unknown;
  };
  /** The same as `result` */
  response: {
    [key: string]: unknown;
  };
  /** Why another command would suit this car better */
  warning?: string;
};
export type CommandStatus = "pending" | "succeeded" | "already_done" | "refused" | "failed" | "unknown";
export type ConfigValidation = {
  valid: boolean;
  errors: Array<string>;
  warnings: Array<string>;
};
export type Cost = {
  currency: string;
  amount: number;
};
export type CostNote = "prices_missing";
export type CostSource = "manual" | "vendor" | "geofence" | "default_price";
export type CreatedApiKey = {
  id: number;
  name: string;
  /** The start of the key, to recognise it by */
  key_prefix: string;
  scopes: Array<KeyScope>;
  /** Null means all its user's vehicles */
  vehicle_ids: Array<number> | null;
  expires_at: string | null;
  /** Updated at most once a minute */
  last_used_at: string | null;
  revoked: boolean;
  revoked_at: string | null;
  created_at: string;
  /** Shown this once */
  key: string;
};
export type CreatedInvitation = {
  id: number;
  kind: SignInLinkKind;
  subject: string | null;
  role: Role | null;
  /** Null for a link from the command line */
  created_by: string | null;
  created_at: string;
  expires_at: string;
  /** Shown this once. It works once */
  url: string;
  token: string;
};
export type CurrentVehicleState = "driving" | "charging" | "parked" | "asleep" | "offline" | "online";
export type DailyMileage = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  distance_km: number | null;
  date: string;
};
export type DatabaseStats = {
  embedded: boolean;
  size_bytes: number;
  tables: Array<TableStats>;
};
export type DeadLetter = {
  id: number;
  vin: string | null;
  /** The MQTT topic, or `http` */
  topic: string;
  code: string;
  reason: string;
  payload: string;
  payload_encoding: PayloadEncoding;
  received_at: string;
};
export type DeliveryStatus = "pending" | "sent" | "failed" | "cancelled";
export type Dependant = {
  /** Such as `alert_rule`, `automation`, `schedule` or `scheduled_export` */
  type: string;
  id: number;
  name: string;
  fate: DependantFate;
};
export type DependantFate = "switched_off" | "kept" | "deleted";
export type Device = {
  id: number;
  /** The device that asks */
  current: boolean;
  method: SignInMethod;
  user_agent: string | null;
  /** Where it was last seen */
  address: string | null;
  created_at: string;
  last_seen_at: string;
  expires_at: string;
};
export type Diagnosis = {
  ok: boolean;
  next_step: string | null;
  checks: Array<DoctorFinding>;
  /** Relays stand in for an application, so most checks do not apply */
  through_relay: boolean;
};
export type DiaryEntry = {
  kind: DiaryKind;
  /** Of the drive, charge or gap */
  record_id: number | null;
  vehicle_id: number;
  started_at: string;
  /** The start of the next entry. Null while it goes on */
  ended_at: string | null;
  duration_s: number;
  /** The rest of a record that another interrupted. Its figures are all in its first entry */
  continued: boolean;
  /** Where the car was. For a drive or gap, where it ended */
  place: string | null;
  /** Where a drive or gap began */
  start_place: string | null;
  latitude: number | null;
  longitude: number | null;
  distance_m: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  /** Added by a charge, and otherwise used */
  energy_wh: number | null;
  /** A stay's energy, split as in the energy ledger */
  causes: StayCauses | null;
  /** What a charge cost, and otherwise the energy at the running mean price of what was in the battery. Null unless exactly one currency is involved */
  cost: number | null;
  currency: string | null;
  /** One amount for each currency. Empty if the cost is unknown */
  costs: Array<Cost>;
  /** A charge that nobody saw */
  inferred: boolean;
  /** What an update installed */
  version: string | null;
};
export type DiaryKind = "drive" | "charge" | "stay" | "update" | "gap";
export type DiscardResult = {
  discarded: number;
};
export type Disconnection = {
  message: string;
  revoke_url: string | null;
  /** The VINs of the cars that could not be told to stop */
  still_streaming: Array<string>;
};
export type DoctorFinding = {
  name: string;
  status: DoctorStatus;
  message: string;
};
export type DoctorStatus = "ok" | "failed" | "skipped";
export type DrainEnergySource = "energy_remaining" | "range" | "level" | "nominal";
export type Drive = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  duration_s: number;
  distance_m: number | null;
  /** Net of regeneration, so it can be negative */
  energy_used_wh: number | null;
  energy_regen_wh: number | null;
  energy_source: DriveEnergySource | null;
  max_speed_mps: number | null;
  avg_speed_mps: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_odometer_m: number | null;
  end_odometer_m: number | null;
  start_latitude: number | null;
  start_longitude: number | null;
  end_latitude: number | null;
  end_longitude: number | null;
  start_place: string | null;
  end_place: string | null;
  start_range_m: number | null;
  end_range_m: number | null;
  outside_temp_avg_c: number | null;
  notes: string | null;
  tags: Array<string>;
  purpose: DrivePurpose | null;
  /** Who drove, by name */
  driver: string | null;
};
export type DriveChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "drive";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Drive | null;
};
export type DriveDeletedWebhookEvent = {
  type: "drive.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "drive";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type DriveDetail = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  latitude: number;
  longitude: number;
  speed_mps: number | null;
  /** Positive when the battery is drawn on */
  power_w: number | null;
  /** Degrees clockwise from north */
  heading: number | null;
  elevation_m: number | null;
  odometer_m: number | null;
  ideal_range_m: number | null;
  rated_range_m: number | null;
  battery_level: number | null;
  inside_temp_c: number | null;
  outside_temp_c: number | null;
  fan_status: number | null;
  is_climate_on: boolean | null;
  /** Percent */
  usable_battery_level: number | null;
  /** The car's estimate from recent driving */
  est_range_m: number | null;
  driver_temp_setting_c: number | null;
  passenger_temp_setting_c: number | null;
  is_front_defroster_on: boolean | null;
  is_rear_defroster_on: boolean | null;
  battery_heater_on: boolean | null;
  not_enough_power_to_heat: boolean | null;
};
export type DriveEnergySource = "energy_remaining" | "pack_power" | "range";
export type DriveEvent = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  duration_s: number;
  distance_m: number | null;
  /** Net of regeneration, so it can be negative */
  energy_used_wh: number | null;
  energy_regen_wh: number | null;
  energy_source: DriveEnergySource | null;
  max_speed_mps: number | null;
  avg_speed_mps: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_odometer_m: number | null;
  end_odometer_m: number | null;
  start_latitude: number | null;
  start_longitude: number | null;
  end_latitude: number | null;
  end_longitude: number | null;
  start_place: string | null;
  end_place: string | null;
  start_range_m: number | null;
  end_range_m: number | null;
  outside_temp_avg_c: number | null;
  notes: string | null;
  tags: Array<string>;
  purpose: DrivePurpose | null;
  /** Who drove, by name */
  driver: string | null;
  event: "drive";
  /** Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id */
  cursor?: string;
};
export type DriveLink = {
  id: number;
  drive_id: number;
  created_by: number;
  created_at: string;
  expires_at: string;
};
export type DriveMarking = {
  drive_count: number;
  /** The newest 100 */
  drives: Array<MarkedDrive>;
};
export type DrivePage = {
  drives: Array<Drive>;
  /** Absent on the last page, and unless newest come first */
  next_before?: string;
  /** The `after` of the next page. Absent on the last */
  next?: string;
};
export type DrivePurpose = "business" | "private" | "commute";
export type DriveReading = {
  timestamp: string;
  /** m/s */
  speed: number | null;
  /** W, positive when the battery is drawn on */
  power: number | null;
  /** °C */
  outside_temp: number | null;
  /** m */
  elevation: number | null;
  /** Percent */
  battery_level: number | null;
};
export type DriveRule = {
  id: number;
  vehicle_id: number;
  name: string;
  /** From 1. The first rule that fits a drive marks it */
  position: number;
  enabled: boolean;
  start_geofence_id: number | null;
  end_geofence_id: number | null;
  /** Its name. The rule is off until it has another */
  deleted_start_place: string | null;
  /** Its name. The rule is off until it has another */
  deleted_end_place: string | null;
  weekdays: Array<number> | null;
  start_time: string | null;
  end_time: string | null;
  purpose: DrivePurpose | null;
  driver: string | null;
};
export type DriveUpdatedWebhookEvent = {
  type: "drive.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "drive";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Drive;
  };
};
export type EditAction = "merge" | "split" | "close" | "correct" | "hide" | "to_drive";
export type EditResult = {
  edit: TimelineEdit;
  /** The records that now lie in the edit's time, oldest first */
  records: Array<RepairRecord>;
};
export type EditStatus = "pending" | "applied" | "undoing";
export type Efficiency = {
  by_temperature: Array<TemperatureBand>;
  by_speed: Array<SpeedBand>;
};
export type EnergyLedger = {
  /** Into the battery. Exactly the sum of the next seven, a null counting as 0 */
  added_wh: number | null;
  /** Positive when the battery ends fuller */
  stored_change_wh: number | null;
  driving_wh: number | null;
  /** From the battery, while parked */
  climate_wh: number | null;
  sentry_wh: number | null;
  /** Measured while parked with nothing seen on */
  standby_wh: number | null;
  /** Powershare */
  exported_wh: number | null;
  /** Negative when the gauge rose by itself */
  unexplained_wh: number;
  /** The part of `unexplained_wh` that went during gaps */
  unseen_driving_wh: number | null;
  /** Drawn but not added, over the charges where both were measured */
  charging_loss_wh: number | null;
  /** Rated range lost while parked */
  range_lost_m: number | null;
  /** Paid for charging, one sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** At the running mean price of what was in the battery */
  driving_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  climate_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  sentry_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  standby_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  exported_costs: Array<Cost>;
  /** What those five leave out, because its price is unknown */
  unpriced_wh: number | null;
  /** Oldest first, and they add up to the total. Empty without `by` */
  periods: Array<EnergyLedgerPeriod>;
};
export type EnergyLedgerPeriod = {
  /** Into the battery. Exactly the sum of the next seven, a null counting as 0 */
  added_wh: number | null;
  /** Positive when the battery ends fuller */
  stored_change_wh: number | null;
  driving_wh: number | null;
  /** From the battery, while parked */
  climate_wh: number | null;
  sentry_wh: number | null;
  /** Measured while parked with nothing seen on */
  standby_wh: number | null;
  /** Powershare */
  exported_wh: number | null;
  /** Negative when the gauge rose by itself */
  unexplained_wh: number;
  /** The part of `unexplained_wh` that went during gaps */
  unseen_driving_wh: number | null;
  /** Drawn but not added, over the charges where both were measured */
  charging_loss_wh: number | null;
  /** Rated range lost while parked */
  range_lost_m: number | null;
  /** Paid for charging, one sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** At the running mean price of what was in the battery */
  driving_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  climate_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  sentry_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  standby_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  exported_costs: Array<Cost>;
  /** What those five leave out, because its price is unknown */
  unpriced_wh: number | null;
  /** The first day of the day or month, as YYYY-MM-DD */
  date: string;
  from: string;
  to: string;
};
export type ErrorCatalogEntry = {
  code: string;
  status: number;
  description: string;
};
export type ExportFilter = {
  /** Where it began or ended: its whole name, in any case, accents or none */
  place?: string;
  /** Only drives that began or ended within this geofence, or charges within it */
  geofence_id?: number;
  charger_type?: ChargerType;
  /** Least cost, in its own currency, inclusive */
  min_cost?: number;
  /** Most cost, in its own currency, inclusive */
  max_cost?: number;
  /** Only sessions priced in this currency, such as EUR */
  currency?: string;
  /** Least duration, inclusive */
  min_duration_s?: number;
  /** Most duration, inclusive */
  max_duration_s?: number;
  /** Least energy used or added, inclusive */
  min_energy_wh?: number;
  /** Most energy used or added, inclusive */
  max_energy_wh?: number;
  /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
  q?: string;
  /** Only drives with this tag */
  tag?: string;
  purpose?: DrivePurpose;
  /** Only drives with, or without, a purpose */
  classified?: boolean;
  /** Who drove: the whole name, in any case, accents or none */
  driver?: string;
  /** Where it began: its whole name, in any case, accents or none */
  start_place?: string;
  /** Where it ended: its whole name, in any case, accents or none */
  end_place?: string;
  /** Least distance, inclusive */
  min_distance_m?: number;
  /** Most distance, inclusive */
  max_distance_m?: number;
};
export type ExportFormat = "csv" | "json" | "parquet";
export type ExportJob = {
  id: number;
  /** The same as `id` */
  job_id: number;
  schedule_id: number | null;
  type: ExportType;
  format: ExportFormat;
  vehicle_ids: Array<number>;
  start: string | null;
  /** Exclusive */
  end: string | null;
  filter: ExportFilter;
  status: ExportStatus;
  /** From 0 to 1 */
  progress: number;
  error: string | null;
  size_bytes: number | null;
  /** SHA-256 of the file, in hex */
  checksum: string | null;
  created_at: string;
  completed_at: string | null;
  /** Null while it is unfinished, or while a schedule keeps it */
  expires_at: string | null;
};
export type ExportStatus = "pending" | "running" | "completed" | "failed";
export type ExportType = "drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup";
export type FailedReplay = {
  id: number;
  code: string;
  reason: string;
};
export type FeedPrice = {
  start: string;
  /** Exclusive */
  end: string;
  /** As it was fetched or pushed */
  price_per_kwh: number;
  /** With surcharge and tax. The mean, if the surcharge changes meanwhile */
  retail_per_kwh: number;
  /** It may still change, so plans use it and costs do not */
  forecast: boolean;
};
export type FileInfo = {
  filename: string;
  content_type: string;
};
export type FleetAnalytics = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  total_vehicles: number;
  total_drives: number;
  total_distance_km: number | null;
  /** Used by drives */
  total_energy_wh: number | null;
  total_charging_sessions: number;
  /** Null unless exactly one currency is involved */
  total_charging_cost: number | null;
  vehicles: Array<VehicleTotals>;
};
export type FleetApiInfo = {
  base_url: string;
  client_id: string | null;
  /** Tesla's regional bases */
  regions: Array<string>;
  public_key_url: string;
};
export type FleetAttention = {
  any: number;
  low_battery: number;
  tire_pressure: number;
  no_power: number;
  unlocked: number;
  silent: number;
  unavailable: number;
};
export type FleetEvent = SignalEvent | DriveEvent | ChargeEvent | StateEvent | AlertEvent;
export type FleetStates = {
  driving: number;
  charging: number;
  parked: number;
  asleep: number;
  offline: number;
  online: number;
  unknown: number;
};
export type FleetSummary = {
  count: number;
  states: FleetStates;
  attention: FleetAttention;
  /** Null without `with_ids` */
  ids: Array<number> | null;
};
export type FuelUnit = "litre" | "gallon" | "imperial_gallon";
export type Gap = {
  id: number;
  vehicle_id: number;
  started_at: string;
  ended_at: string;
  distance_m: number;
  start_battery_level: number | null;
  end_battery_level: number | null;
  start_odometer_m: number | null;
  end_odometer_m: number | null;
  start_latitude: number | null;
  start_longitude: number | null;
  end_latitude: number | null;
  end_longitude: number | null;
  start_place: string | null;
  end_place: string | null;
};
export type GapChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "gap";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Gap | null;
};
export type GapDeletedWebhookEvent = {
  type: "gap.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "gap";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type GapUpdatedWebhookEvent = {
  type: "gap.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "gap";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Gap;
  };
};
export type GasPrice = {
  /** Per `unit`, in `currency` */
  price: number;
  unit: FuelUnit;
  currency: string;
  price_per_litre: number;
  source: GasPriceSource;
  /** When the price took effect */
  recorded_at: string;
};
export type GasPricePoll = {
  /** Per `unit`, in `currency` */
  price: number;
  unit: FuelUnit;
  currency: string;
  price_per_litre: number;
  source: GasPriceSource;
  /** When the price took effect */
  recorded_at: string;
  updated_at: string;
};
export type GasPriceSource = "eia" | "manual";
export type GasPriceStatus = {
  /** Whether EIA is polled on a schedule */
  enabled: boolean;
  source: GasPriceSource;
  api_key_set: boolean;
  litres_per_100km: number;
  /** The last poll that succeeded */
  last_poll: string | null;
  last_error: string | null;
  current_price: number | null;
  price_per_litre: number | null;
  unit: FuelUnit | null;
  currency: string | null;
};
export type GasPriceToggle = {
  enabled: boolean;
};
export type Geofence = {
  id: number;
  name: string;
  latitude: number;
  longitude: number;
  /** Metres */
  radius: number;
  /** Where no tariff applies */
  cost_per_kwh: number | null;
  cost_per_minute: number | null;
  session_fee: number | null;
  /** Null means the owner's */
  currency: string | null;
  /** The first that applies sets the price per kWh */
  tariffs: Array<Tariff> | null;
  /** One of its owner's feeds, which sets the price per kWh and the currency from its first price on */
  price_feed_id: number | null;
  /** For energy from the house's surplus. Null means the grid's price */
  solar_cost_per_kwh: number | null;
};
export type GeofenceChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "geofence";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Geofence | null;
};
export type GeofenceDeletedWebhookEvent = {
  type: "geofence.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "geofence";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type GeofenceUpdatedWebhookEvent = {
  type: "geofence.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "geofence";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Geofence;
  };
};
export type Group = {
  id: number;
  name: string;
  owner: string | null;
  vehicle_ids: Array<number>;
  created_at: string;
};
export type HomeAssistant = {
  /** Whether the cars are published, which `HOME_ASSISTANT_ENABLED` decides */
  publishing: boolean;
  /** Whether an admin has turned controls on. They rest while `blocked` is set */
  controls: boolean;
  /** Whether they may also unlock a car and open its charge port */
  unlocking: boolean;
  acts_as: HomeAssistantUser | null;
  /** Whether the broker refuses a client with no login. Null when that could not be tried */
  broker_has_login: boolean | null;
  /** Why controls cannot be on */
  blocked: string | null;
  consent: HomeAssistantConsent;
};
export type HomeAssistantConsent = {
  /** To show before controls are turned on */
  controls: string;
  /** To show before unlocking is allowed */
  unlocking: string;
};
export type HomeAssistantUser = {
  user_id: number;
  /** Null in open mode */
  name: string | null;
};
export type HttpsCertificate = {
  expires_at: string;
  renews_at: string;
  expiring: boolean;
};
export type HttpsPort = {
  port: number;
  open: boolean;
  problem: string | null;
};
export type HttpsProblem = {
  /** What kind of thing went wrong */
  cause: "dns" | "caa" | "port_closed" | "other_server" | "rate_limited" | "domain_refused" | "email_refused" | "authority" | "interrupted" | "local_port" | "key_locked";
  /** What is wrong and what to do, for the owner */
  message: string;
  /** The certificate authority's own words */
  detail: string | null;
};
export type HttpsStatus = {
  /** `ready` while a valid certificate is served, even if its renewal has failed */
  state: "no_domain" | "own_proxy" | "needs_sign_in" | "ordering" | "failed" | "ready";
  domain: string | null;
  url: string | null;
  built_in: boolean;
  /** Built-in HTTPS is refused while this holds */
  open_mode: boolean;
  email: string | null;
  authority: CertificateAuthority;
  http: HttpsPort;
  https: HttpsPort;
  /** The public port that cars stream to */
  stream_port: number;
  certificate: HttpsCertificate | null;
  /** Of the order that is under way */
  step: "queued" | "ordering" | "validating" | "issuing" | null;
  problem: HttpsProblem | null;
  /** After a failure, when the server tries again by itself */
  next_attempt_at: string | null;
  /** Set while the authority's limits forbid another order */
  retry_allowed_at: string | null;
  /** What the environment has fixed */
  from_environment: Array<"domain" | "built_in" | "email" | "http_port" | "https_port">;
};
export type Impersonation = {
  active: boolean;
  admin: string | null;
  subject: string | null;
  expires_at: string | null;
};
export type Import = {
  id: number;
  /** The same as `id` */
  job_id: number;
  name: string;
  format: string | null;
  status: ImportStatus;
  dry_run: boolean;
  options: ImportOptions;
  /** A dry run or failed import whose source is still kept */
  can_start: boolean;
  /** From 0 to 1 */
  progress: number;
  seconds_left: number | null;
  rows_taken: number;
  /** New signals; in a dry run, all that were read */
  accepted: number;
  /** Signals that were there already. Null in a dry run */
  duplicates: number | null;
  /** Rows */
  refused: number;
  error: string | null;
  /** Imports of the same rows under another time zone. Without `replace`, this one fails and stores nothing */
  conflicts: Array<ImportConflict>;
  report: ImportReport | null;
  started_at: string;
  finished_at: string | null;
};
export type ImportConflict = {
  import_id: number;
  /** The zone in which that import read the rows */
  timezone: string;
};
export type ImportDateOrder = "dmy" | "mdy";
export type ImportOptions = {
  /** The zone of times that carry none: TeslaFi's, TeslaLogger's and those of Tessie's lists */
  timezone?: string;
  /** For dates that read both ways */
  date_order?: ImportDateOrder;
  /** The car of rows that name none, such as Tessie's */
  vin?: string;
  /** Of costs and prices that name none. Default: your setting */
  currency?: string;
  /** First undo the imports that read the same rows in another time zone */
  replace?: boolean;
};
export type ImportOwnTotals = {
  drives: number | null;
  distance_m: number | null;
  charges: number | null;
  energy_added_wh: number | null;
  gaps: number;
  gap_distance_m: number;
  inferred_charges: number;
  inferred_energy_wh: number;
};
export type ImportReconciliation = {
  vin: string;
  /** Null for a new car in a dry run */
  vehicle_id: number | null;
  name: string | null;
  /** The first signal read */
  from: string | null;
  /** The last signal read */
  to: string | null;
  /** The source's own figures, null where it keeps none */
  source: ImportSourceTotals;
  /** Our history of that period, with inferred charges apart. Null in a dry run */
  ours: ImportOwnTotals | null;
};
export type ImportRefusal = {
  /** Such as "line 12" */
  where: string;
  reason: string;
};
export type ImportReport = {
  vehicles: Array<ImportReconciliation>;
  /** Added; in a dry run, found. Likewise costs and addresses */
  geofences: number;
  costs: number;
  addresses: number;
  /** A list's tags that found their drives; in a dry run, all of them */
  tags?: number;
  warnings: Array<string>;
  unknown_fields: Array<ImportUnknownField>;
};
export type ImportSourceTotals = {
  drives: number | null;
  distance_m: number | null;
  charges: number | null;
  energy_added_wh: number | null;
};
export type ImportStatus = "pending" | "running" | "completed" | "failed" | "undoing" | "undone";
export type ImportUnknownField = {
  field: string;
  count: number;
  resembles: string | null;
};
export type IngestReceipt = {
  accepted: number;
  duplicates: number;
  rejected: Array<RejectedSignal>;
};
export type Invitation = {
  id: number;
  kind: SignInLinkKind;
  subject: string | null;
  role: Role | null;
  /** Null for a link from the command line */
  created_by: string | null;
  created_at: string;
  expires_at: string;
};
export type KeyComparison = {
  response: RegisteredKey;
  verification: KeyVerification;
};
export type KeyPairing = {
  /** To open on a phone with the owner's Tesla app */
  pairing_url: string;
  key_paired: boolean | null;
  signing_required: boolean | null;
  firmware: string | null;
};
export type KeyScope = "read" | "write" | "command" | "ingest";
export type KeyVerification = {
  remote_key_found: boolean;
  matches_local: boolean;
  local_key_configured: boolean;
};
export type Lease = {
  vehicle_id: number;
  starts_on: string;
  /** The last day */
  ends_on: string;
  allowance_m: number;
  /** As it was given */
  start_odometer_m: number | null;
  excess_price_per_km: number | null;
  currency: string;
  /** Today included. 0 once it has ended */
  days_left: number;
  driven_m: number | null;
  /** Negative beyond the allowance */
  remaining_m: number | null;
  /** The allowance, spread evenly over the lease */
  allowed_so_far_m: number;
  /** Driven by the end, at the pace so far */
  forecast_m: number | null;
  /** The forecast beyond the allowance */
  excess_m: number | null;
  /** Null without a forecast or a price */
  excess_cost: number | null;
  reason: LeaseForecastReason | null;
};
export type LeaseForecastReason = "not_begun" | "no_start_odometer" | "no_odometer" | "too_early";
export type LinkState = "not_configured" | "not_linked" | "linked" | "link_again";
export type LinkStatus = {
  authenticated: boolean;
  state: LinkState;
  /** When the access token ends */
  expires_at: string | null;
  scopes: Array<string> | null;
  missing_scopes: Array<string>;
  /** The Fleet API of the account's region */
  api_base_url: string;
  /** Null for a link through this server's own application */
  relay: Relay | null;
  /** Null unless the relay's stream is being read */
  relay_stream: RelayStream | null;
  /** What to do next */
  message: string;
};
export type LiveState = {
  vehicle_id: number;
  signals: {
    [key: string]: SignalReading;
  };
};
export type LocationSnapshotsReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** Degrees */
  latitude: number | null;
  /** Degrees */
  longitude: number | null;
  /** Degrees */
  heading: number | null;
  /** m/s */
  speed: number | null;
  /** m/s */
  speed_mps: number | null;
};
export type LogbookTotal = {
  period_start: string;
  /** Null for drives that have none */
  purpose: DrivePurpose | null;
  drives: number;
  duration_s: number;
  distance_m: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  energy_used_wh: number | null;
};
export type LoginRedirect = {
  url: string;
};
export type MapTown = {
  name: string;
  latitude: number;
  longitude: number;
};
export type MarkedDrive = {
  drive_id: number;
  started_at: string;
  start_place: string | null;
  end_place: string | null;
  rule_name: string;
  /** Null if it stays as it is */
  purpose: DrivePurpose | null;
  /** Null if it stays as it is */
  driver: string | null;
};
export type Me = {
  mode: AuthMode;
  id: number;
  subject: string | null;
  role: Role;
  /** The admin who is acting in this name */
  impersonated_by: string | null;
  api_key_id: number | null;
};
export type MediaReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** MediaPlaybackStatus is Playing */
  media_playing: boolean | null;
  /** The signal MediaPlaybackSource */
  media_source: string | null;
  /** On the car's own scale */
  volume: number | null;
  /** The signal MediaNowPlayingTitle */
  title: string | null;
  /** The signal MediaNowPlayingArtist */
  artist: string | null;
  /** The signal MediaNowPlayingAlbum */
  album: string | null;
  /** The signal MediaNowPlayingStation */
  station: string | null;
};
export type MergePreview = {
  /** The records that would be joined, oldest first */
  before: Array<RepairRecord>;
  /** What they would become */
  after: Array<RepairRecord>;
  /** None of them prevents the merge */
  warnings: Array<MergeWarning>;
};
export type MergeWarning = {
  code: MergeWarningCode;
  message: string;
  /** Those that it is about */
  records: Array<RepairRecord>;
};
export type MergeWarningCode = "charge_between" | "purposes_differ";
export type Message = {
  message: string;
};
export type Migration = {
  version: number;
  file: string;
  applied: boolean;
};
export type MigrationStatus = {
  version: number;
  dirty: boolean;
  migrations: Array<Migration>;
};
export type MileageStats = {
  total_distance_km: number | null;
  total_distance_m: number | null;
  avg_daily_km: number | null;
  avg_daily_m: number | null;
  avg_monthly_km: number | null;
  avg_monthly_m: number | null;
  total_drives: number;
  /** Of the period, up to today. Without one, from the first record to the last */
  days: number;
};
export type MissingReferent = {
  kind: ReferentKind;
  name: string | null;
};
export type MonthlyMileage = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  distance_km: number | null;
  /** YYYY-MM */
  month: string;
};
export type MotorReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** °C */
  front_motor_temp: number | null;
  /** °C */
  front_motor_temp_c: number | null;
  /** °C, the highest of DiStatorTempR, DiStatorTempREL, DiStatorTempRER */
  rear_motor_temp: number | null;
  /** °C, the highest of DiStatorTempR, DiStatorTempREL, DiStatorTempRER */
  rear_motor_temp_c: number | null;
  /** W, as DiVBatF times DiMotorCurrentF */
  front_motor_power: number | null;
  /** W, as DiVBatF times DiMotorCurrentF */
  front_motor_power_w: number | null;
  /** W, as DiVBatR times DiMotorCurrentR */
  rear_motor_power: number | null;
  /** W, as DiVBatR times DiMotorCurrentR */
  rear_motor_power_w: number | null;
  /** °C, the highest of DiInverterTF, DiInverterTR, DiInverterTREL, DiInverterTRER */
  inverter_temp: number | null;
  /** °C, the highest of DiInverterTF, DiInverterTR, DiInverterTREL, DiInverterTRER */
  inverter_temp_c: number | null;
};
export type MqttTest = {
  ok: boolean;
  topic: string;
  error: string | null;
};
export type NewDriveLink = {
  id: number;
  drive_id: number;
  created_by: number;
  created_at: string;
  expires_at: string;
  /** Shown only this once */
  token: string;
  /** Where the drive can be read without a login */
  path: string;
};
export type NotificationAnalytics = {
  total_sent: number;
  /** Given up on. A message that awaits a retry is pending */
  total_failed: number;
  total_pending: number;
  /** Sent over sent plus failed, from 0 to 1; null when both are 0 */
  success_rate: number | null;
  /** From queued to sent, retries and quiet hours included */
  mean_delay_s: number | null;
  last_sent_at: string | null;
  by_channel: Array<NotificationsOfChannel>;
  by_event: Array<NotificationsOfEvent>;
  by_day: Array<NotificationsOfDay>;
};
export type NotificationChannel = {
  id: number;
  name: string;
  type: ChannelType;
  /** Without its secrets. Null when it can no longer be decrypted. */
  config: {
    [key: string]: unknown;
  } | null;
  /** The names of the secrets that are stored */
  secrets_set: Array<string>;
  enabled: boolean;
  preferences: ChannelPreferences;
  created_at: string;
  updated_at: string;
};
export type NotificationLogEntry = {
  id: number;
  /** The same on every attempt */
  delivery_id: string;
  channel_id: number;
  vehicle_id: number | null;
  alert_id: number | null;
  event: string;
  severity: string;
  title: string;
  message: string;
  status: DeliveryStatus;
  attempts: number;
  /** Why the last attempt failed */
  error: string | null;
  created_at: string;
  next_attempt_at: string | null;
  sent_at: string | null;
};
export type NotificationSchedule = {
  id: number;
  name: string;
  cron: string;
  enabled: boolean;
  channel_ids: Array<number> | null;
  vehicle_ids: Array<number> | null;
  /** The deletions that switched it off. Empty again once it has others in their place */
  missing: Array<MissingReferent>;
  timezone: string;
  next_run_at: string | null;
  last_run_at: string | null;
  created_at: string;
};
export type NotificationStats = {
  total_sent: number;
  /** Given up on. A message that awaits a retry is pending */
  total_failed: number;
  total_pending: number;
  /** Sent over sent plus failed, from 0 to 1; null when both are 0 */
  success_rate: number | null;
  /** From queued to sent, retries and quiet hours included */
  mean_delay_s: number | null;
  last_sent_at: string | null;
};
export type NotificationsOfChannel = {
  total_sent: number;
  /** Given up on. A message that awaits a retry is pending */
  total_failed: number;
  total_pending: number;
  /** Sent over sent plus failed, from 0 to 1; null when both are 0 */
  success_rate: number | null;
  /** From queued to sent, retries and quiet hours included */
  mean_delay_s: number | null;
  last_sent_at: string | null;
  channel_id: number;
};
export type NotificationsOfDay = {
  total_sent: number;
  /** Given up on. A message that awaits a retry is pending */
  total_failed: number;
  total_pending: number;
  /** Sent over sent plus failed, from 0 to 1; null when both are 0 */
  success_rate: number | null;
  /** From queued to sent, retries and quiet hours included */
  mean_delay_s: number | null;
  last_sent_at: string | null;
  date: string;
};
export type NotificationsOfEvent = {
  total_sent: number;
  /** Given up on. A message that awaits a retry is pending */
  total_failed: number;
  total_pending: number;
  /** Sent over sent plus failed, from 0 to 1; null when both are 0 */
  success_rate: number | null;
  /** From queued to sent, retries and quiet hours included */
  mean_delay_s: number | null;
  last_sent_at: string | null;
  event: string;
};
export type OidcDeparture = {
  /** Send the same browser here within 15 minutes */
  url: string;
};
export type OidcIdentity = {
  id: number;
  issuer: string;
  /** What the provider called the account when it was linked */
  label: string | null;
  /** False when its provider is no longer the one in use */
  current: boolean;
  created_at: string;
};
export type OidcProvider = {
  issuer: string | null;
  client_id: string | null;
  has_secret: boolean;
  name: string | null;
  /** To register at the provider, for the address of this request */
  redirect_uri: string;
  /** While the environment has any of its settings, none can be changed */
  from_environment: Array<string>;
  /** Those who have no other way to sign in */
  dependent_users: Array<string>;
};
export type OriginalCapacitySource = "user" | "first_charges";
export type PairingState = "paired" | "unpaired" | "not_needed";
export type PartnerKeyStatus = {
  configured: boolean;
  /** PEM */
  public_key: string | null;
  /** SHA-256 of the key in DER */
  fingerprint: string | null;
  /** Where Tesla fetches it */
  public_key_url: string;
  /** For the command proxy. Null when this server has no such file */
  private_key_file: string | null;
  /** Whether this server can use the private key */
  can_sign: boolean;
  /** To be saved: no backup holds it, and it opens the private keys in one. Null with ENCRYPTION_KEY */
  sealing_key_file: string | null;
};
export type Passkey = {
  id: number;
  name: string;
  /** The host name at which it works */
  host: string;
  created_at: string;
  last_used_at: string | null;
};
export type PasskeyChallenge = {
  /** For the browser, in WebAuthn's JSON form */
  options: unknown;
};
export type PasswordStatus = {
  has_password: boolean;
};
export type PayloadEncoding = "utf8" | "base64";
export type PetrolSaving = {
  currency: string;
  drives: number;
  distance_m: number;
  petrol_cost: number;
  electricity_cost: number;
  saved: number;
};
export type PetrolSavings = {
  litres_per_100km: number;
  drives: number;
  /** With an unknown figure, or prices in two currencies */
  uncompared_drives: number;
  /** Null unless exactly one currency is involved */
  saved: number | null;
  currency: string | null;
  savings: Array<PetrolSaving>;
};
export type PlaceCredit = {
  text: string;
  url: string;
};
export type PollMode = "driving" | "charging" | "awake" | "settling" | "asleep" | "offline" | "streaming" | "paused";
export type PollingStatus = {
  /** False when polling is switched off or vendor calls are suspended */
  running: boolean;
  /** How many times longer the budget makes each interval */
  slowdown: number;
  /** The fleet needs much more than the monthly budget allows */
  outgrown_budget: boolean;
  vehicles: Array<VehiclePolling>;
};
export type Position = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  latitude: number;
  longitude: number;
  speed_mps: number | null;
  /** Positive when the battery is drawn on */
  power_w: number | null;
  /** Degrees clockwise from north */
  heading: number | null;
  elevation_m: number | null;
  odometer_m: number | null;
  ideal_range_m: number | null;
  rated_range_m: number | null;
  battery_level: number | null;
  inside_temp_c: number | null;
  outside_temp_c: number | null;
  fan_status: number | null;
  is_climate_on: boolean | null;
};
export type PriceFeed = {
  id: number;
  name: string;
  source: PriceSourceName;
  currency: string;
  /** One of the source's `areas` */
  area: string | null;
  /** Octopus's product code, such as `AGILE-24-10-01` */
  product: string | null;
  /** The id of Tibber's home or Amber's site. Null is the account's only one */
  site: string | null;
  has_token: boolean;
  /** Added to the market price before tax, where none of `surcharges` applies */
  surcharge_per_kwh: number;
  /** The first that applies, in the owner's time zone, sets the surcharge */
  surcharges: Array<Tariff> | null;
  /** 0.19 is 19 % */
  tax_rate: number;
  /** The start of its first price */
  first_price_at: string | null;
  /** The end of its last price, which may be a forecast */
  last_price_at: string | null;
  /** When its source last answered */
  fetched_at: string | null;
  /** Why the last fetch failed */
  error: string | null;
  /** The credit or licence that the source asks to be shown */
  notice: string | null;
};
export type PriceSource = {
  name: PriceSourceName;
  label: string;
  /** The choices for `area`. Null when it takes none */
  areas: Array<string> | null;
  /** Which of `product` and `token` a feed must have */
  needs: Array<string>;
  /** Null when your account or your own prices decide */
  currencies: Array<string> | null;
  /** Whether its prices are a customer's, with fees and tax */
  retail: boolean;
};
export type PriceSourceName = "energy_charts" | "nord_pool" | "octopus" | "tibber" | "amber" | "push";
export type QueuedCommand = {
  command: string;
  status: QueuedCommandStatus;
  error: string | null;
};
export type QueuedCommandStatus = "pending" | "sending" | "succeeded" | "failed" | "unknown" | "expired" | "suspended" | "capped" | "cancelled";
export type QuietHours = {
  enabled: boolean;
  start: string | null;
  end: string | null;
  /** From your settings */
  timezone: string;
  /** Null unless it is quiet now */
  held_until: string | null;
};
export type Recipient = {
  subject: string;
  /** False may mean that the name is misspelt */
  has_signed_in: boolean;
};
export type Recomputation = {
  preview: boolean;
  added: Array<RepairRecord>;
  changed: Array<ChangedRecord>;
  removed: Array<RepairRecord>;
};
export type RecordChange = VehicleChanged | DriveChanged | ChargeChanged | GapChanged | StateChanged | TripChanged | AlertChanged | GeofenceChanged;
export type ReferentKind = "geofence" | "channel" | "alert_rule" | "group" | "vehicle";
export type RegisteredKey = {
  /** PEM */
  public_key: string | null;
};
export type RejectedSignal = {
  index: number;
  reason: string;
};
export type Relay = "teslemetry" | "tessie";
export type RelayStream = {
  state: RelayStreamState;
  /** Why it is retrying, or which cars may not be streaming */
  problem: string | null;
  changed_at: string;
};
export type RelayStreamState = "connected" | "retrying";
export type Reminder = {
  id: number;
  vehicle_id: number;
  title: string;
  due_on: string | null;
  due_odometer_m: number | null;
  every_months: number | null;
  every_m: number | null;
  notice_days: number | null;
  notice_m: number | null;
  status: ReminderStatus;
  /** Negative when overdue */
  days_left: number | null;
  /** Negative when overdue */
  distance_left_m: number | null;
  /** When it went to the owner's channels, if there were any */
  notified_at: string | null;
};
export type ReminderStatus = "upcoming" | "soon" | "due" | "done";
export type RepairCounts = {
  gap: number;
  open: number;
  outlier: number;
  doubtful_energy: number;
};
export type RepairFinding = {
  problem: RepairProblem;
  reason: string;
  record: RepairRecord;
};
export type RepairKind = "drive" | "charge" | "gap";
export type RepairProblem = "gap" | "open" | "outlier" | "doubtful_energy";
export type RepairRecord = {
  kind: RepairKind;
  /** Null for a record that is not stored */
  id: number | null;
  vehicle_id: number;
  started_at: string;
  ended_at: string | null;
  duration_s: number;
  distance_m: number | null;
  /** Used by a drive, or added by a charge */
  energy_wh: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
};
export type RepairReport = {
  counts: RepairCounts;
  /** Newest first */
  findings: Array<RepairFinding>;
};
export type ReplayResult = {
  replayed: Array<number>;
  failed: Array<FailedReplay>;
  /** Signals that were new */
  accepted: number;
  duplicates: number;
};
export type RestoreResult = {
  backup: BackupPreview;
  warnings: Array<string>;
  /** What stayed as the install had it */
  kept: Array<string>;
};
export type Road = {
  drive_id: number;
  vehicle_id: number;
  started_at: string;
  distance_m: number | null;
  /** Longitude and latitude, as in GeoJSON: within 15 m of the route, in 500 points at most. Empty without positions */
  coordinates: Array<Array<number>>;
};
export type Role = "admin" | "member" | "viewer";
export type RoleMatrix = {
  roles: Array<RolePermissions>;
  users: Array<User>;
};
export type RolePermissions = {
  role: Role;
  permissions: Array<string>;
};
export type SafetyReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** The first field that changed at this time, or `unchanged` */
  event_type: string;
  /** Every field that changed, with its new value */
  details: string;
  /** The signal ForwardCollisionWarning */
  forward_collision_warning: string | null;
  /** AutomaticEmergencyBrakingOff is not true */
  automatic_emergency_braking: boolean | null;
  /** The signal BlindSpotCollisionWarningChime */
  blind_spot_warning: boolean | null;
  /** The signal LaneDepartureAvoidance */
  lane_departure_warning: string | null;
  /** The signal SpeedLimitWarning */
  speed_limit_warning: string | null;
};
export type ScheduledExport = {
  id: number;
  name: string;
  cron: string;
  type: ExportType;
  format: ExportFormat;
  vehicle_id: number | null;
  group_id: number | null;
  /** The deletions that switched it off. Empty again once it has others in their place */
  missing: Array<MissingReferent>;
  filter: ExportFilter;
  period_days: number | null;
  keep: number;
  enabled: boolean;
  next_run_at: string | null;
  last_run_at: string | null;
  created_at: string;
};
export type SealingKey = {
  filename: string;
  content: string | null;
};
export type SecurityReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** The first field that changed at this time, or `unchanged` */
  event_type: string;
  /** Every field that changed, with its new value */
  details: string;
  /** The signal Locked */
  locked: boolean | null;
  /** SentryMode is not Off */
  sentry_mode: boolean | null;
  /** The signal SentryMode */
  sentry_state: string | null;
  /** The signal ValetModeEnabled */
  valet_mode: boolean | null;
  /** What is set in DoorState */
  open_doors: Array<string> | null;
  /** The signal FdWindow */
  front_driver_window: string | null;
  /** The signal FpWindow */
  front_passenger_window: string | null;
  /** The signal RdWindow */
  rear_driver_window: string | null;
  /** The signal RpWindow */
  rear_passenger_window: string | null;
};
export type ServiceCosts = {
  service_count: number;
  /** Services that `costs` leaves out */
  unpriced_service_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
};
export type ServiceRecord = {
  id: number;
  vehicle_id: number;
  /** The reminder that it answered */
  reminder_id: number | null;
  title: string;
  done_on: string;
  odometer_m: number | null;
  cost: number | null;
  currency: string | null;
  notes: string | null;
};
export type SettingPresence = {
  name: string;
  /** A default counts */
  set: boolean;
};
export type Settings = {
  timezone: string;
  currency: string;
  units: UnitSystem;
  /** The unit of distance, speed and elevation: one of `km`, `mi`. With any other value, or none, `units` decides */
  distance_unit?: unknown;
  /** The unit of temperature: one of `celsius`, `fahrenheit`. With any other value, or none, `units` decides */
  temperature_unit?: unknown;
  /** The unit of tyre pressure: one of `bar`, `psi`, `kpa`. With any other value, or none, `units` decides */
  pressure_unit?: unknown;
  /** The unit of consumption: one of `wh_per_km`, `wh_per_mi`, `kwh_per_100_km`, `km_per_kwh`, `mi_per_kwh`. With any other value, or none, `units` decides */
  consumption_unit?: unknown;
  /** Per kWh, in `currency` */
  electricity_price: number | null;
  /** What each further window of a planned charge costs, in the currency of its prices. Anything but a number from 0 up counts as 0.02 */
  charge_window_fee?: unknown;
  /** For the whole install; admins change it */
  monthly_budget_usd: number;
  /** Changed only by `POST /settings/suspend-api` */
  api_suspended: boolean;
  [key: string]: unknown;
};
export type SettingsExport = {
  format: string;
  version: number;
  exported_at: string;
  settings: {
    [key: string]: unknown;
  };
  quiet_hours: {
    [key: string]: unknown;
  } | null;
  price_feeds: Array<{
    [key: string]: unknown;
  }>;
  geofences: Array<{
    [key: string]: unknown;
  }>;
  channels: Array<{
    [key: string]: unknown;
  }>;
  alert_rules: Array<{
    [key: string]: unknown;
  }>;
  automations: Array<{
    [key: string]: unknown;
  }>;
  schedules: Array<{
    [key: string]: unknown;
  }>;
  /** Entries whose car, place or rule is gone */
  left_out: Array<string>;
};
export type SettingsImport = {
  dry_run: boolean;
  price_feeds: SettingsImportCounts;
  geofences: SettingsImportCounts;
  channels: SettingsImportCounts;
  alert_rules: SettingsImportCounts;
  automations: SettingsImportCounts;
  schedules: SettingsImportCounts;
  /** What arrives switched off, and what it needs */
  notices: Array<string>;
};
export type SettingsImportCounts = {
  added: number;
  /** Already there by name */
  kept: number;
};
export type SetupApplication = {
  /** Where Tesla fetches the key */
  domain: string | null;
  /** To allow at Tesla's developer site */
  origins: Array<string>;
  redirect_uri: string;
  client_id: string | null;
  has_secret: boolean;
  china: boolean;
  /** With this domain and this key */
  registered: boolean;
  from_environment: Array<"client_id" | "client_secret" | "redirect_uri" | "region" | "key">;
};
export type SetupCar = {
  vehicle_id: number;
  vin: string;
  name: string | null;
  /** Null until Tesla has told, and through a relay */
  pairing: PairingState | null;
  pairing_url: string | null;
  stream: SetupStream;
  /** Why the car is unable to stream */
  reason: string | null;
  /** It has streamed. Through a relay, a poll counts too */
  heard: boolean;
};
export type SetupInstall = {
  /** Sign-in is off */
  open: boolean;
  public_url: string | null;
  domain_ready: boolean;
  application: SetupApplication;
  keys: SetupKeys;
};
export type SetupKeys = {
  /** Null while nothing is sealed */
  sealed_by: "file" | "environment" | null;
  /** Where the sealing key is on the server */
  file: string | null;
  saved: boolean;
  /** Something is sealed under a key that this server does not have */
  locked: boolean;
  /** Null without a key to the cars */
  can_sign: boolean | null;
};
export type SetupStatus = {
  /** The caller's, in order */
  steps: Array<SetupStep>;
  way: SetupWay | null;
  /** Calls to Tesla are suspended. That undoes no step */
  suspended: boolean;
  /** For admins */
  install: SetupInstall | null;
  link: LinkStatus;
  /** How many were found in the Tesla account */
  account_cars: number;
  /** Those of them that the caller owns */
  cars: Array<SetupCar>;
  streaming: SetupStreaming;
};
export type SetupStep = {
  name: SetupStepName;
  /** `waiting` needs an earlier step, or an admin. `optional` is what an install that was set up by hand works without */
  state: "done" | "to_do" | "waiting" | "optional";
};
export type SetupStepName = "way" | "sign_in" | "domain" | "application" | "sealing_key" | "relay" | "account" | "pairing" | "streaming" | "signal";
export type SetupStream = "not_asked" | "stopped" | "waits_for_pairing" | "on" | "unable" | "interrupted";
export type SetupStreaming = {
  /** The install has an address for the cars to dial */
  ready: boolean;
  host: string | null;
  port: number;
  /** Why this server's port is shut */
  port_problem: "taken" | "not_allowed" | "other" | null;
  from_environment: boolean;
  /** A month, for a car that is driven an hour a day */
  usd_per_car: number;
};
export type SetupWay = "own" | "relay";
export type Share = {
  id: number;
  vehicle_id: number | null;
  group_id: number | null;
  subject: string;
  level: ShareLevel;
  /** False may mean that the name is misspelt */
  has_signed_in: boolean;
  created_at: string;
};
export type ShareLevel = "viewer" | "driver";
export type SharedDrive = {
  date: string;
  distance_m: number | null;
  duration_s: number | null;
  max_speed_mps: number | null;
  start_battery_level: number | null;
  end_battery_level: number | null;
  route: Array<SharedPoint>;
};
export type SharedDrivePayload = {
  payload_version: number;
  drive: SharedDrive;
};
export type SharedPoint = {
  latitude: number;
  longitude: number;
  /** Since the first point shown */
  elapsed_s: number;
  speed_mps: number | null;
  power_w: number | null;
  elevation_m: number | null;
};
export type SignInLinkKind = "invitation" | "reset" | "first_admin";
export type SignInLinkPurpose = {
  kind: SignInLinkKind;
  /** Null when whoever opens the link chooses a name */
  subject: string | null;
  /** For the first admin: the name that the install knows */
  suggested_subject: string | null;
  role: Role | null;
  expires_at: string;
};
export type SignInMethod = "password" | "passkey" | "oidc";
export type SignInOptions = {
  mode: AuthMode;
  /** The server's console shows a link that makes one */
  needs_first_admin: boolean;
  /** The name of the OpenID provider, if there is one */
  provider: string | null;
};
export type SignalDefinition = {
  name: string;
  type: string;
  /** The SI unit in which it is stored and served */
  unit: string | null;
  group: string;
  /** An enum's spellings */
  values: Array<string> | null;
};
export type SignalEvent = {
  event: "signal";
  vehicle_id: number;
  field: string;
  value: unknown;
  ts: string;
  /** Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id */
  cursor?: string;
};
export type SignalReading = {
  ts: string;
  value: unknown;
};
export type SignalSeries = {
  /** Without a start, the first reading */
  from: string;
  /** Now at the latest. The last step holds until then */
  to: string;
  /** Short steps were left out. The highs and lows stay */
  thinned: boolean;
  /** Oldest first */
  steps: Array<SignalStep>;
};
export type SignalStep = {
  ts: string;
  /** In SI units. Null is unknown */
  value: unknown;
};
export type SignedIn = {
  id: number;
  subject: string;
};
export type SoftwareUpdate = {
  /** The start in microseconds */
  id: number;
  vehicle_id: number;
  version: string;
  previous_version: string | null;
  status: SoftwareUpdateStatus;
  /** When the car first named this version */
  started_at: string;
  /** When it first ran it. Null for the version it came with */
  completed_at: string | null;
};
export type SoftwareUpdateStatus = "available" | "installed" | "skipped";
export type SolarMeter = {
  geofence_id: number;
  /** What the house feeds into the grid. Negative while it draws from the grid. */
  export_power_w: number | null;
  /** When the reading arrived. Null before the first. */
  read_at: string | null;
  /** Whether the reading is under five minutes old, so that plans follow it. */
  fresh: boolean;
};
export type SpeedBand = {
  from_mps: number;
  to_mps: number;
  drive_count: number;
  distance_m: number;
  energy_used_wh: number;
  efficiency_wh_per_m: number;
  projected_range_m: number | null;
};
export type StaleSessions = {
  stale_drives: Array<RepairRecord>;
  stale_charging: Array<RepairRecord>;
};
export type StateChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "state";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: StateSpan | null;
};
export type StateDeletedWebhookEvent = {
  type: "state.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "state";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type StateEvent = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  state: VehicleState;
  event: "state";
  /** Pass it as `after` to go on from here. Only in GraphQL: elsewhere it is the event's id */
  cursor?: string;
};
export type StatePeriod = {
  vehicle_id: number;
  state: VehicleState;
  start_time: string;
  end_time: string;
  /** The vehicle is still in this state */
  ongoing: boolean;
  duration_minutes: number;
  duration_s: number;
};
export type StateSpan = {
  id: number;
  vehicle_id: number;
  started_at: string;
  /** Null while it goes on */
  ended_at: string | null;
  state: VehicleState;
};
export type StateSummary = {
  driving_minutes: number;
  charging_minutes: number;
  sleeping_minutes: number;
  idle_minutes: number;
  offline_minutes: number;
  driving_s: number;
  charging_s: number;
  sleeping_s: number;
  idle_s: number;
  offline_s: number;
};
export type StateUpdatedWebhookEvent = {
  type: "state.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "state";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: StateSpan;
  };
};
export type Statistics = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  by: StatisticsLength;
  /** The first day, as YYYY-MM-DD */
  start_date: string;
  /** The last day */
  end_date: string;
  timezone: string;
  from: string;
  /** Exclusive */
  to: string;
  /** Every day of a week or month, or every month of a year, oldest first */
  periods: Array<StatisticsPeriod>;
  prices: Array<ChargingPrice>;
  chargers: Array<ChargerTotals>;
  /** Null for more than 25 vehicles */
  ledger: StatisticsLedger | null;
  top_destinations: Array<TopDestination>;
  top_charging_places: Array<TopChargingPlace>;
  records: StatisticsRecords;
};
export type StatisticsLedger = {
  /** Into the battery. Exactly the sum of the next seven, a null counting as 0 */
  added_wh: number | null;
  /** Positive when the battery ends fuller */
  stored_change_wh: number | null;
  driving_wh: number | null;
  /** From the battery, while parked */
  climate_wh: number | null;
  sentry_wh: number | null;
  /** Measured while parked with nothing seen on */
  standby_wh: number | null;
  /** Powershare */
  exported_wh: number | null;
  /** Negative when the gauge rose by itself */
  unexplained_wh: number;
  /** The part of `unexplained_wh` that went during gaps */
  unseen_driving_wh: number | null;
  /** Drawn but not added, over the charges where both were measured */
  charging_loss_wh: number | null;
  /** Rated range lost while parked */
  range_lost_m: number | null;
  /** Paid for charging, one sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** At the running mean price of what was in the battery */
  driving_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  climate_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  sentry_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  standby_costs: Array<Cost>;
  /** At the running mean price of what was in the battery */
  exported_costs: Array<Cost>;
  /** What those five leave out, because its price is unknown */
  unpriced_wh: number | null;
};
export type StatisticsLength = "week" | "month" | "year";
export type StatisticsPeriod = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  /** Its first day, as YYYY-MM-DD */
  date: string;
};
export type StatisticsRecords = {
  longest_drive: Drive | null;
  /** By top speed */
  fastest_drive: Drive | null;
  /** Of those of 10 km or more that used energy */
  most_efficient_drive: Drive | null;
  biggest_charge: ChargingSession | null;
  /** By peak power */
  fastest_charge: ChargingSession | null;
};
export type StayCauses = {
  /** From the battery, while parked */
  climate_wh: number | null;
  sentry_wh: number | null;
  /** Measured while parked with nothing seen on */
  standby_wh: number | null;
  /** Powershare */
  exported_wh: number | null;
  /** Negative when the gauge rose by itself */
  unexplained_wh: number;
};
export type StopCluster = {
  /** Of its busiest spot. Null far from any town */
  name: string | null;
  geofence_id: number | null;
  /** Of the middle of its stops */
  latitude: number;
  longitude: number;
  /** Metres. A geofence of this size holds all its stops */
  radius: number;
  /** Drives that ended here */
  visit_count: number;
  last_visited: string;
};
export type StreamDefaults = {
  fields: unknown;
  estimate: StreamEstimate;
  presets: Array<StreamPreset>;
};
export type StreamError = {
  vin: string;
  name: string | null;
  error: string | null;
  error_name: string | null;
  created_at: string | null;
};
export type StreamEstimate = {
  signals_per_month: number;
  usd_per_month: number;
};
export type StreamPreset = {
  name: StreamPresetName;
  /** As a subscription takes them */
  fields: Array<StreamPresetField>;
  estimate: StreamEstimate;
};
export type StreamPresetField = {
  field: string;
  interval_seconds: number;
  /** In Tesla's unit for the field */
  minimum_delta?: number;
  resend_interval_seconds?: number;
};
export type StreamPresetName = "economy" | "standard" | "detailed";
export type StreamRefusal = {
  reason: StreamRefusalReason;
  /** TLS's code for the fault, or why the certificate is no car's */
  detail: string | null;
  /** The name in the certificate: for a car, its VIN */
  subject: string | null;
  issuer: string | null;
  /** The latest caller's, or that of a balancer in between */
  address: string | null;
  count: number;
  first_at: string;
  last_at: string;
};
export type StreamRefusalReason = "no_certificate" | "handshake_failed" | "server_distrusted" | "untrusted" | "not_a_car" | "unknown_vehicle";
export type StreamState = "off" | "pending" | "active" | "skipped" | "failed" | "dropped";
export type StreamStatus = {
  vehicle_id: number;
  vin: string;
  /** The group whose configuration it follows */
  group_id: number | null;
  state: StreamState;
  /** What is wrong, and what to do */
  message: string | null;
  /** It starts by itself once the car holds the key */
  waits_for_pairing: boolean;
  checked_at: string | null;
  /** The rule of each field, by name */
  fields: unknown;
  estimate: StreamEstimate | null;
};
export type SudoToken = {
  /** Send it as `X-Sudo-Token` */
  sudo_token: string;
  expires_at: string;
};
export type SyncResult = {
  message: string;
  count: number;
};
export type SystemComponent = {
  name: string;
  healthy: boolean;
};
export type SystemCondition = "ok" | "degraded";
export type SystemHealth = {
  status: SystemCondition;
  components: Array<SystemComponent>;
};
export type SystemStatus = {
  status: SystemCondition;
  uptime_seconds: number;
  database: SystemCondition;
  /** The caller's link. Tesla is not called */
  tesla_api: LinkState;
};
export type SystemVersion = {
  version: string;
  /** The setting BUILD_COMMIT */
  commit: string | null;
  /** The setting BUILD_DATE */
  build_date: string | null;
  node_version: string;
  /** Those that are on */
  ai_features: Array<AiFeature>;
};
export type SystemWorker = {
  name: string;
  healthy: boolean;
  interval_s: number;
  runs: number;
  failures: number;
  last_run_at: string | null;
  last_error: string | null;
};
export type TableStats = {
  name: string;
  /** With indexes */
  size_bytes: number;
  /** The planner's estimate. Null until the table is analysed */
  estimated_rows: number | null;
};
export type Tariff = {
  cost_per_kwh: number;
  /** HH:MM, inclusive; 00:00 if absent */
  start_time?: string | null;
  /** HH:MM, exclusive; before `start_time`, it is on the next day */
  end_time?: string | null;
  /** 1 is Monday */
  weekdays?: Array<number> | null;
  /** The first day */
  valid_from?: string | null;
  /** The last day */
  valid_to?: string | null;
};
export type TelemetryStatus = {
  /** Whether the MQTT link is up. HTTP ingest always is */
  enabled: boolean;
  /** Signals that this replica has stored since it started */
  total_records: number;
  /** The car's time on the newest signal in the log */
  last_ingested_at: string | null;
};
export type TemperatureBand = {
  from_c: number;
  to_c: number;
  drive_count: number;
  distance_m: number;
  energy_used_wh: number;
  efficiency_wh_per_m: number;
  projected_range_m: number | null;
};
export type TeslamateApi = {
  enabled: boolean;
  /** `TESLAMATE_API_ENABLED` is set, so it cannot be changed here */
  from_environment: boolean;
  /** The address to type into an app. Without a domain it is a path, to follow your own address */
  url: string;
  /** Sign-in is off, so there are no keys, and whoever reaches the server is let in */
  needs_sign_in: boolean;
};
export type TeslamateId = {
  vehicle_id: number;
  /** Its id in TeslaMate, if an import has noted that */
  imported_id: number | null;
  /** Its topics use its id from TeslaMate, in place of Voltrail's */
  keep: boolean;
  /** The id in its topics, as in `teslamate/cars/1/state` */
  topic_id: number;
};
export type TimelineEdit = {
  id: number;
  vehicle_id: number;
  kind: RepairKind;
  action: EditAction;
  /** With `ended_at`, the time whose records the edit changes */
  started_at: string;
  ended_at: string;
  /** Where a split or a close cuts */
  at: string | null;
  /** The typed values, by field */
  corrections: unknown;
  reason: string | null;
  status: EditStatus;
  created_at: string;
};
export type TireMounting = {
  id: number;
  mounted_at: string;
  /** Null while the set is on the car */
  removed_at: string | null;
  /** Drives and gaps, as the odometer counts them */
  distance_m: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_m: number | null;
};
export type TirePressureReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** Pa */
  front_left: number | null;
  /** Pa */
  front_left_pa: number | null;
  /** Pa */
  front_right: number | null;
  /** Pa */
  front_right_pa: number | null;
  /** Pa */
  rear_left: number | null;
  /** Pa */
  rear_left_pa: number | null;
  /** Pa */
  rear_right: number | null;
  /** Pa */
  rear_right_pa: number | null;
  /** What is set in TpmsSoftWarnings */
  soft_warnings: Array<string> | null;
  /** What is set in TpmsHardWarnings */
  hard_warnings: Array<string> | null;
};
export type TireSet = {
  id: number;
  vehicle_id: number;
  name: string;
  notes: string | null;
  /** It is on the car now */
  mounted: boolean;
  /** Drives and gaps, as the odometer counts them */
  distance_m: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_m: number | null;
  /** Newest first */
  mountings: Array<TireMounting>;
};
export type TireTrend = {
  tire: TrendTire;
  /** The last reading used, as it would be at 20 °C */
  corrected_pressure_pa: number | null;
  loss_pa_per_day: number | null;
  /** Null with too few readings */
  leaking: boolean | null;
  reading_count: number;
};
export type TopChargingPlace = {
  charge_count: number;
  energy_added_wh: number | null;
  name: string;
};
export type TopDestination = {
  name: string;
  visit_count: number;
};
export type TotpSecret = {
  /** Base32 */
  secret: string;
  /** For an authenticator app, usually as a QR code */
  otpauth_url: string;
};
export type TotpStatus = {
  enrolled: boolean;
  /** A secret was issued and awaits its first code */
  pending: boolean;
  verified_at: string | null;
  backup_codes_remaining: number;
};
export type TrendTire = "front_left" | "front_right" | "rear_left" | "rear_right";
export type Trip = {
  drive_count: number;
  charge_count: number;
  energy_added_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null for an automatic trip */
  id: number | null;
  vehicle_id: number;
  kind: TripKind;
  name: string | null;
  started_at: string;
  /** Null while its last drive goes on */
  ended_at: string | null;
  total_distance_m: number | null;
  /** Time spent driving */
  total_duration_s: number;
  /** Used by its drives */
  total_energy_wh: number | null;
  /** Null unless exactly one currency is involved */
  total_cost: number | null;
};
export type TripChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "trip";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Trip | null;
};
export type TripDeletedWebhookEvent = {
  type: "trip.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "trip";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type TripKind = "automatic" | "saved";
export type TripUpdatedWebhookEvent = {
  type: "trip.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "trip";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Trip;
  };
};
export type UnitSystem = "metric" | "imperial";
export type User = {
  id: number;
  subject: string;
  role: Role;
  created_at: string;
  last_seen_at: string | null;
};
export type UserPreferencesReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** The signal SettingDistanceUnit */
  gui_distance_units: string | null;
  /** The signal SettingTemperatureUnit */
  gui_temperature_units: string | null;
  /** The signal SettingChargeUnit */
  gui_charge_rate_units: string | null;
  /** The signal SettingTirePressureUnit */
  gui_tire_pressure_units: string | null;
  /** The signal Setting24HourTime */
  gui_24_hour_time: boolean | null;
  /** Always null: no signal carries it */
  gui_range_display: string | null;
};
export type VampireDrain = {
  vehicle_id: number;
  start_time: string;
  end_time: string;
  duration_s: number;
  duration_hours: number;
  start_battery_level: number | null;
  end_battery_level: number | null;
  range_lost_m: number | null;
  /** Null when the pack cooled, or no gauge was heard */
  energy_lost_wh: number | null;
  energy_source: DrainEnergySource | null;
  drain_rate_w: number | null;
  sentry_on_s: number | null;
  climate_on_s: number | null;
};
export type VampireDrainStats = {
  total_events: number;
  total_energy_lost_wh: number | null;
  avg_drain_rate_w: number | null;
  worst_drain_wh: number | null;
  /** Over the time with only Sentry on */
  sentry_drain_rate_w: number | null;
  /** Over the time with the climate running on the battery */
  climate_drain_rate_w: number | null;
  /** Over the time in which nothing was seen on */
  idle_drain_rate_w: number | null;
  total_range_lost_m: number | null;
  /** Stays under `min_hours`, which every other figure leaves out */
  short_events: number;
  /** What those stays lost */
  short_energy_lost_wh: number | null;
};
export type Vehicle = {
  id: number;
  /** Tesla's id, as text because it can exceed 2^53 */
  vehicle_id: string | null;
  vin: string;
  display_name: string | null;
  /** The owner's own, such as `plate` or `driver` */
  labels: {
    [key: string]: string;
  };
  model: string | null;
  trim_badging: string | null;
  exterior_color: string | null;
  wheel_type: string | null;
  software_version: string | null;
  /** `online` is awake at the last sync, with no signal since */
  state: CurrentVehicleState | null;
  /** At the last sync it was in the account, and not in service */
  healthy: boolean | null;
  /** Percent */
  battery_level: number | null;
  range_m: number | null;
  odometer_m: number | null;
  latitude: number | null;
  longitude: number | null;
  /** The time of its newest signal */
  last_seen_at: string | null;
  created_at: string;
  updated_at: string;
  /** What the caller is to it, as their role caps it */
  level: AccessLevel;
};
export type VehicleApiUsage = {
  vehicle_id: number;
  signals: number;
  commands: number;
  data_requests: number;
  wakes: number;
  estimated_usd: number;
};
export type VehicleAttention = {
  vehicle_id: number;
  /** Its name, or else its VIN */
  name: string;
  reasons: Array<AttentionReason>;
  /** Percent */
  battery_level: number | null;
  last_seen_at: string | null;
};
export type VehicleChanged = {
  /** Pass it as `after` to go on from this change */
  cursor: string;
  type: "vehicle";
  /** The record's id, which is unique within its type */
  id: number;
  /** Null for a record that belongs to no vehicle */
  vehicle_id: number | null;
  /** As it stands now. Null once it is gone or no longer yours */
  record: Vehicle | null;
};
export type VehicleCluster = {
  count: number;
  latitude: number;
  longitude: number;
  south: number;
  west: number;
  north: number;
  east: number;
  /** Only in a cluster of one, like `name` */
  vehicle_id: number | null;
  /** Its name, or else its VIN */
  name: string | null;
};
export type VehicleConfigReading = {
  /** The time in microseconds, which is unique within a vehicle */
  id: number;
  vehicle_id: number;
  timestamp: string;
  /** The signal CarType */
  car_type: string | null;
  /** The signal Trim */
  trim_badging: string | null;
  /** The signal ExteriorColor */
  exterior_color: string | null;
  /** The signal WheelType */
  wheel_type: string | null;
  /** The signal RoofColor */
  roof_color: string | null;
  /** The signal ChargePort */
  charge_port_type: string | null;
  /** The signal RightHandDrive */
  right_hand_drive: boolean | null;
  /** Always null: no signal carries it */
  spoiler_type: string | null;
  /** Always null: no signal carries it */
  plg: boolean | null;
};
export type VehicleDeletedWebhookEvent = {
  type: "vehicle.deleted";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "vehicle";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: null;
  };
};
export type VehicleEnergy = {
  /** Net of regeneration */
  total_energy_used_wh: number | null;
  total_energy_regen_wh: number | null;
  efficiency_wh_per_m: number | null;
  total_distance_m: number | null;
  drive_count: number;
};
export type VehicleOwner = {
  vehicle_id: number;
  vin: string;
  owner: string | null;
};
export type VehiclePlace = {
  /** The name of its owner's geofence that holds it */
  geofence: string | null;
  /** The nearest, within 50 km */
  town: string | null;
};
export type VehiclePolling = {
  vehicle_id: number;
  mode: PollMode;
  reason: string;
  /** Null when no data call is planned */
  next_poll_at: string | null;
  /** The latest data call since the car last woke */
  last_poll_at: string | null;
  last_streamed_at: string | null;
  last_error: string | null;
};
export type VehicleState = "driving" | "charging" | "parked" | "asleep" | "offline";
export type VehicleTotals = {
  drive_count: number;
  distance_m: number | null;
  /** Odometer distance that no drive covers */
  unseen_distance_m: number;
  driving_s: number;
  energy_used_wh: number | null;
  /** Over the drives whose energy and distance are both known */
  efficiency_wh_per_km: number | null;
  charge_count: number;
  energy_added_wh: number | null;
  /** Charges that `costs` leaves out */
  unpriced_charge_count: number;
  /** One sum for each currency */
  costs: Array<Cost>;
  /** Null unless exactly one currency is involved */
  cost: number | null;
  /** The odometer less the corrected distances. Drives, gaps and this add up to the odometer */
  distance_correction_m: number;
  vehicle_id: number;
};
export type VehicleUpdatedWebhookEvent = {
  type: "vehicle.updated";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    type: "vehicle";
    /** The record's id, which is unique within its type */
    id: number;
    /** Null for a record that belongs to no vehicle */
    vehicle_id: number | null;
    record: Vehicle;
  };
};
export type VendorConnectivity = {
  url: string;
  reachable: boolean | null;
  status_code: number | null;
  latency_ms: number | null;
  error: string | null;
};
export type VendorRegion = {
  region: string | null;
  fleet_api_base_url: string | null;
};
export type VendorRegionAnswer = {
  response: VendorRegion;
};
export type VendorTokenInfo = {
  valid: boolean;
  expires_at: string | null;
  scopes: Array<string> | null;
};
export type VisitedLocation = {
  /** Null far from any town */
  name: string | null;
  geofence_id: number | null;
  /** Of the last visit */
  latitude: number;
  longitude: number;
  /** Drives that ended here */
  visit_count: number;
  last_visited: string;
};
export type WebhookDelivery = {
  id: number;
  webhook_id: number;
  /** The `webhook-id` header, the same on every attempt */
  event_id: string;
  type: WebhookEventType;
  vehicle_id: number | null;
  /** The body that is posted */
  payload: unknown;
  status: WebhookDeliveryStatus;
  /** There is a newer event about the same record */
  superseded: boolean;
  attempts: number;
  /** Of the last attempt. Null when there was no answer */
  response_status: number | null;
  /** Why the last attempt failed, or why it was cancelled */
  error: string | null;
  created_at: string;
  attempted_at: string | null;
  next_attempt_at: string | null;
  sent_at: string | null;
};
export type WebhookDeliveryStatus = "pending" | "sent" | "failed" | "cancelled";
export type WebhookEndpoint = {
  id: number;
  name: string | null;
  /** With `***` for whatever may be a secret. Null when it was lost with the encryption key */
  url: string | null;
  /** Null is every type but those of `state` */
  event_types: Array<WebhookRecordEventType> | null;
  /** Null is all of yours, later ones too */
  vehicle_ids: Array<number> | null;
  /** Start with every existing record, and do so again after a reset */
  send_existing: boolean;
  enabled: boolean;
  /** Why the server turned it off */
  disabled_reason: string | null;
  /** The key that chose its URL or turned it on, and with which it stops */
  api_key_id: number | null;
  /** Attempts that have failed since the last success */
  failures: number;
  last_error: string | null;
  last_success_at: string | null;
  /** After a failure, nothing is sent before this */
  paused_until: string | null;
  /** When it last started afresh in the change feed */
  reset_at: string | null;
  reset_reason: WebhookResetReason | null;
  /** Until then the previous secret signs too */
  previous_secret_expires_at: string | null;
  created_at: string;
  updated_at: string;
};
export type WebhookEndpointWithSecret = {
  id: number;
  name: string | null;
  /** With `***` for whatever may be a secret. Null when it was lost with the encryption key */
  url: string | null;
  /** Null is every type but those of `state` */
  event_types: Array<WebhookRecordEventType> | null;
  /** Null is all of yours, later ones too */
  vehicle_ids: Array<number> | null;
  /** Start with every existing record, and do so again after a reset */
  send_existing: boolean;
  enabled: boolean;
  /** Why the server turned it off */
  disabled_reason: string | null;
  /** The key that chose its URL or turned it on, and with which it stops */
  api_key_id: number | null;
  /** Attempts that have failed since the last success */
  failures: number;
  last_error: string | null;
  last_success_at: string | null;
  /** After a failure, nothing is sent before this */
  paused_until: string | null;
  /** When it last started afresh in the change feed */
  reset_at: string | null;
  reset_reason: WebhookResetReason | null;
  /** Until then the previous secret signs too */
  previous_secret_expires_at: string | null;
  created_at: string;
  updated_at: string;
  /** Verifies the signatures. It is never shown again */
  secret: string;
};
export type WebhookEvent = VehicleUpdatedWebhookEvent | VehicleDeletedWebhookEvent | DriveUpdatedWebhookEvent | DriveDeletedWebhookEvent | ChargeUpdatedWebhookEvent | ChargeDeletedWebhookEvent | GapUpdatedWebhookEvent | GapDeletedWebhookEvent | StateUpdatedWebhookEvent | StateDeletedWebhookEvent | TripUpdatedWebhookEvent | TripDeletedWebhookEvent | AlertUpdatedWebhookEvent | AlertDeletedWebhookEvent | GeofenceUpdatedWebhookEvent | GeofenceDeletedWebhookEvent | WebhookTestWebhookEvent | WebhookResetWebhookEvent;
export type WebhookEventType = "vehicle.updated" | "vehicle.deleted" | "drive.updated" | "drive.deleted" | "charge.updated" | "charge.deleted" | "gap.updated" | "gap.deleted" | "state.updated" | "state.deleted" | "trip.updated" | "trip.deleted" | "alert.updated" | "alert.deleted" | "geofence.updated" | "geofence.deleted" | "webhook.test" | "webhook.reset";
export type WebhookRecordEventType = "vehicle.updated" | "vehicle.deleted" | "drive.updated" | "drive.deleted" | "charge.updated" | "charge.deleted" | "gap.updated" | "gap.deleted" | "state.updated" | "state.deleted" | "trip.updated" | "trip.deleted" | "alert.updated" | "alert.deleted" | "geofence.updated" | "geofence.deleted";
export type WebhookResetReason = "restore" | "expired" | "requested";
export type WebhookResetWebhookEvent = {
  type: "webhook.reset";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    webhook_id: number;
    reason: WebhookResetReason;
    /** Whether every existing record follows */
    send_existing: boolean;
  };
};
export type WebhookTestWebhookEvent = {
  type: "webhook.test";
  /** When the event was made. A record's newer state always has a later one */
  timestamp: string;
  data: {
    webhook_id: number;
  };
};
export type WhatIf = {
  currency: string;
  /** AC charges that every figure covers */
  charges: number;
  /** With unknown energy or hours, solar energy, a missing price, or no cost in this currency */
  charges_left_out: number;
  energy_wh: number;
  /** With the place's fees. Null when no charge has a cost in this currency */
  cost_paid: number | null;
  /** Of the same energy at the same times, under the other prices */
  cost_as_charged: number | null;
  /** Of the same energy in the hours that the planner would have chosen */
  cost_if_planned: number | null;
  /** Tesla's fees for those plans' further windows */
  fees_if_planned: number | null;
  /** Oldest first */
  months: Array<WhatIfMonth>;
};
export type WhatIfMonth = {
  /** YYYY-MM */
  month: string;
  /** AC charges that every figure covers */
  charges: number;
  /** With unknown energy or hours, solar energy, a missing price, or no cost in this currency */
  charges_left_out: number;
  energy_wh: number;
  /** With the place's fees. Null when no charge has a cost in this currency */
  cost_paid: number | null;
  /** Of the same energy at the same times, under the other prices */
  cost_as_charged: number | null;
  /** Of the same energy in the hours that the planner would have chosen */
  cost_if_planned: number | null;
  /** Tesla's fees for those plans' further windows */
  fees_if_planned: number | null;
};

export interface Procedures {
  /** List vehicles. GET /vehicles */
  'vehicles.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** `name:value`, or `name` for any value, in any case. Of several, all must hold */
      label?: string | Array<string>;
      /** Only these. One that you may not see is left out */
      ids?: Array<number>;
      /** Finds by name, by the value of a label, by the end of the VIN or by model, ignoring case and accents */
      q?: string;
      state?: ("driving" | "charging" | "parked" | "asleep" | "offline" | "online");
      /** Only vehicles that need attention, for any reason or for this one */
      attention?: ("any" | "low_battery" | "tire_pressure" | "no_power" | "unlocked" | "silent" | "unavailable");
      /** With `west`, `north` and `east`: only vehicles within these edges */
      south?: number;
      /** Greater than `east` across the date line */
      west?: number;
      north?: number;
      east?: number;
      /** Only vehicles that you are at least this to */
      min_level?: ("viewer" | "driver" | "owner");
      /** Without it, by id, or with `q` the best match first. Unknown values come last */
      sort?: "id" | "name" | "battery_level" | "range_m" | "odometer_m" | "last_seen_at";
      /** `asc` unless given */
      order?: "asc" | "desc";
      /** Without it, every vehicle */
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<Vehicle>;
  };
  /** Get a vehicle. GET /vehicles/{vehicle_id} */
  'vehicles.get': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Vehicle;
  };
  /** Set a vehicle's labels. PATCH /vehicles/{vehicle_id} */
  'vehicles.update': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** They replace all that it has. At most 20 */
      labels?: {
        [key: string]: string;
      };
    };
    output: Vehicle;
  };
  /** Get a vehicle by its VIN. GET /vins/{vin} */
  'vehicles.byVin': {
    type: 'query';
    input: {
      /** In either case */
      vin: string;
    };
    output: Vehicle;
  };
  /** Delete a vehicle and all its data. DELETE /vehicles/{vehicle_id} */
  'vehicles.delete': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** Another of its kind, which takes over what of yours depends on it. Without one, those are switched off */
      move_to?: number;
    };
    output: Message;
  };
  /** List a vehicle's positions, newest first. GET /vehicles/{vehicle_id}/positions */
  'vehicles.positions': {
    type: 'query';
    input: {
      vehicle_id: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Position>;
  };
  /** Count vehicles, by state and by what needs attention. GET /fleet/summary */
  'vehicles.summary': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** `name:value`, or `name` for any value, in any case. Of several, all must hold */
      label?: string | Array<string>;
      /** Only these. One that you may not see is left out */
      ids?: Array<number>;
      /** Finds by name, by the value of a label, by the end of the VIN or by model, ignoring case and accents */
      q?: string;
      state?: ("driving" | "charging" | "parked" | "asleep" | "offline" | "online");
      /** Only vehicles that need attention, for any reason or for this one */
      attention?: ("any" | "low_battery" | "tire_pressure" | "no_power" | "unlocked" | "silent" | "unavailable");
      /** With `west`, `north` and `east`: only vehicles within these edges */
      south?: number;
      /** Greater than `east` across the date line */
      west?: number;
      north?: number;
      east?: number;
      /** Only vehicles that you are at least this to */
      min_level?: ("viewer" | "driver" | "owner");
      /** Also name the vehicles */
      with_ids?: boolean;
    };
    output: FleetSummary;
  };
  /** List the vehicles that need attention, each with its reasons. GET /fleet/attention */
  'vehicles.attention': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** `name:value`, or `name` for any value, in any case. Of several, all must hold */
      label?: string | Array<string>;
      /** Only these. One that you may not see is left out */
      ids?: Array<number>;
      /** Finds by name, by the value of a label, by the end of the VIN or by model, ignoring case and accents */
      q?: string;
      state?: ("driving" | "charging" | "parked" | "asleep" | "offline" | "online");
      /** Only vehicles that need attention, for any reason or for this one */
      attention?: ("any" | "low_battery" | "tire_pressure" | "no_power" | "unlocked" | "silent" | "unavailable");
      /** With `west`, `north` and `east`: only vehicles within these edges */
      south?: number;
      /** Greater than `east` across the date line */
      west?: number;
      north?: number;
      east?: number;
      /** Only vehicles that you are at least this to */
      min_level?: ("viewer" | "driver" | "owner");
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<VehicleAttention>;
  };
  /** Gather the vehicles in an area into clusters, for a map. GET /fleet/clusters */
  'vehicles.clusters': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** `name:value`, or `name` for any value, in any case. Of several, all must hold */
      label?: string | Array<string>;
      /** Only these. One that you may not see is left out */
      ids?: Array<number>;
      /** Finds by name, by the value of a label, by the end of the VIN or by model, ignoring case and accents */
      q?: string;
      state?: ("driving" | "charging" | "parked" | "asleep" | "offline" | "online");
      /** Only vehicles that need attention, for any reason or for this one */
      attention?: ("any" | "low_battery" | "tire_pressure" | "no_power" | "unlocked" | "silent" | "unavailable");
      /** With `west`, `north` and `east`: only vehicles within these edges */
      south?: number;
      /** Greater than `east` across the date line */
      west?: number;
      north?: number;
      east?: number;
      /** Only vehicles that you are at least this to */
      min_level?: ("viewer" | "driver" | "owner");
    };
    output: Array<VehicleCluster>;
  };
  /** Go to Tesla's login page to link an account. GET /auth/login */
  'auth.login': {
    type: 'query';
    input: Record<string, never>;
    output: LoginRedirect;
  };
  /** Finish linking an account. GET /auth/callback */
  'auth.callback': {
    type: 'query';
    input: {
      code?: string;
      state?: string;
      error?: string;
    };
    output: Message;
  };
  /** Get the state of your link. GET /auth/status */
  'auth.status': {
    type: 'query';
    input: Record<string, never>;
    output: LinkStatus;
  };
  /** Renew your tokens now. POST /auth/refresh */
  'auth.refresh': {
    type: 'mutation';
    input: Record<string, never>;
    output: Message;
  };
  /** Delete your tokens. POST /auth/disconnect */
  'auth.disconnect': {
    type: 'mutation';
    input: Record<string, never>;
    output: Disconnection;
  };
  /** Fetch the vehicles of your Tesla account. POST /vehicles/sync */
  'linkedVehicles.sync': {
    type: 'mutation';
    input: Record<string, never>;
    output: SyncResult;
  };
  /** Ask Tesla for a vehicle's state. GET /vehicles/{vehicle_id}/state */
  'linkedVehicles.state': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: {
      [key: string]: unknown;
    };
  };
  /** Wake a vehicle. POST /vehicles/{vehicle_id}/wake */
  'linkedVehicles.wake': {
    type: 'mutation';
    input: {
      vehicle_id: number;
    };
    output: Message;
  };
  /** Show the Fleet API settings. GET /devtools/fleet-api-info */
  'partner.info': {
    type: 'query';
    input: Record<string, never>;
    output: FleetApiInfo;
  };
  /** Check that the Fleet API answers. GET /devtools/test-connectivity */
  'partner.testConnectivity': {
    type: 'query';
    input: Record<string, never>;
    output: VendorConnectivity;
  };
  /** Ask Tesla for your account's region. GET /devtools/user/region */
  'partner.region': {
    type: 'query';
    input: Record<string, never>;
    output: VendorRegionAnswer;
  };
  /** Describe your Tesla token. GET /devtools/token-info */
  'partner.tokenInfo': {
    type: 'query';
    input: Record<string, never>;
    output: VendorTokenInfo;
  };
  /** Show the application's public key. GET /devtools/public-key-status */
  'partner.keyStatus': {
    type: 'query';
    input: Record<string, never>;
    output: PartnerKeyStatus;
  };
  /** Make the application's key pair. POST /devtools/generate-keypair */
  'partner.generateKey': {
    type: 'mutation';
    input: {
      /** Replace the key. Every car must pair again */
      overwrite?: boolean;
    };
    output: PartnerKeyStatus;
  };
  /** Register the application with Tesla in one region. POST /devtools/register-partner */
  'partner.register': {
    type: 'mutation';
    input: {
      domain: string;
      /** Default: the region of VENDOR_API_BASE_URL */
      region?: "na" | "eu" | "cn";
    };
    output: unknown;
  };
  /** Compare the key that Tesla holds with the local one. GET /devtools/partner-public-key */
  'partner.registeredKey': {
    type: 'query';
    input: {
      /** Default: the registered one */
      domain?: string;
      /** Default: the region of VENDOR_API_BASE_URL */
      region?: "na" | "eu" | "cn";
    };
    output: KeyComparison;
  };
  /** Get the link that adds the key to a car, and whether the car has it. POST /devtools/pair-vehicle-key */
  'partner.pair': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
      domain?: string;
    };
    output: KeyPairing;
  };
  /** Show the fields that are streamed by default, and their cost. GET /devtools/fleet-telemetry-defaults */
  'streaming.defaults': {
    type: 'query';
    input: Record<string, never>;
    output: StreamDefaults;
  };
  /** List each vehicle's telemetry configuration. GET /devtools/fleet-telemetry-config */
  'streaming.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Do not ask Tesla, even with `vehicle_id` */
      cached?: boolean;
    };
    output: Array<StreamStatus>;
  };
  /** Tell a vehicle, or every member of a group, to stream. POST /devtools/fleet-telemetry-subscribe */
  'streaming.subscribe': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** In place of the defaults */
      fields?: Array<{
        field: string;
        interval_seconds: number;
        /** In Tesla's unit for the field */
        minimum_delta?: number;
        resend_interval_seconds?: number;
      }>;
    };
    output: Array<StreamStatus>;
  };
  /** Delete the telemetry configuration of a vehicle or a group. DELETE /devtools/fleet-telemetry-config */
  'streaming.delete': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: Message;
  };
  /** List the errors that your cars met while streaming. GET /vendor/fleet-telemetry/errors */
  'streamErrors.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<StreamError>;
  };
  /** List the VINs that report streaming errors. GET /vendor/fleet-telemetry/error-vins */
  'streamErrors.vins': {
    type: 'query';
    input: Record<string, never>;
    output: Array<string>;
  };
  /** Check the chain from the settings to a streaming car, and name the next step. GET /devtools/doctor */
  'doctor.run': {
    type: 'query';
    input: Record<string, never>;
    output: Diagnosis;
  };
  /** Show when each linked vehicle is polled next, and why. GET /polling/status */
  'polling.status': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: PollingStatus;
  };
  /** List the commands and their parameters. GET /commands */
  'commands.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<CommandInfo>;
  };
  /** Send a command to a vehicle. POST /vehicles/{vehicle_id}/command */
  'commands.send': {
    type: 'mutation';
    input: {
      /** An id or a VIN */
      vehicle_id: number | string;
      /** A name from `GET /commands` */
      command: string;
      params?: {
        [key: string]: unknown;
      } | null;
      /** Wake a sleeping car and wait for it first */
      wake?: boolean;
      /** In place of the `Idempotency-Key` header */
      idempotency_key?: string;
    };
    output: CommandReply;
  };
  /** List a vehicle's charge and precondition schedules. GET /vehicles/{vehicle_id}/schedules */
  'commands.schedules': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: CarSchedules;
  };
  /** List the commands that were sent, newest first. GET /commands/history */
  'commands.history': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      command?: string;
      status?: ("pending" | "succeeded" | "already_done" | "refused" | "failed" | "unknown");
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<CommandRecord>;
  };
  /** List a vehicle's commands, newest first. GET /vehicles/{vehicle_id}/commands */
  'commands.ofVehicle': {
    type: 'query';
    input: {
      vehicle_id: number;
      command?: string;
      status?: ("pending" | "succeeded" | "already_done" | "refused" | "failed" | "unknown");
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<CommandRecord>;
  };
  /** List drives, by default newest first. GET /drives */
  'drives.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Only drives with this tag */
      tag?: string;
      purpose?: ("business" | "private" | "commute");
      /** Only drives with, or without, a purpose */
      classified?: boolean;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string;
      /** Only drives that began or ended within this geofence */
      geofence_id?: number;
      /** Least distance, inclusive */
      min_distance_m?: number;
      /** Most distance, inclusive */
      max_distance_m?: number;
      /** Least duration, inclusive */
      min_duration_s?: number;
      /** Most duration, inclusive */
      max_duration_s?: number;
      /** Least energy used, inclusive */
      min_energy_wh?: number;
      /** Most energy used, inclusive */
      max_energy_wh?: number;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string;
      /** Only those that have ended, or with false those that go on */
      finished?: boolean;
      /** Latest end, inclusive */
      ended_by?: string;
      /** A part of a place's name. Case and accents are ignored */
      place_contains?: string;
      sort?: ("started_at" | "distance_m" | "duration_s" | "energy_used_wh" | "max_speed_mps" | "avg_speed_mps");
      /** Unknown values come last either way */
      order?: ("asc" | "desc");
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Drive>;
  };
  /** Page through a vehicle's drives by time. GET /vehicles/{vehicle_id}/drives */
  'drives.page': {
    type: 'query';
    input: {
      vehicle_id: number;
      limit?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The `next_before` of the previous page */
      before?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Only drives with this tag */
      tag?: string;
      purpose?: ("business" | "private" | "commute");
      /** Only drives with, or without, a purpose */
      classified?: boolean;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string;
      /** Only drives that began or ended within this geofence */
      geofence_id?: number;
      /** Least distance, inclusive */
      min_distance_m?: number;
      /** Most distance, inclusive */
      max_distance_m?: number;
      /** Least duration, inclusive */
      min_duration_s?: number;
      /** Most duration, inclusive */
      max_duration_s?: number;
      /** Least energy used, inclusive */
      min_energy_wh?: number;
      /** Most energy used, inclusive */
      max_energy_wh?: number;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string;
      /** Only those that have ended, or with false those that go on */
      finished?: boolean;
      /** Latest end, inclusive */
      ended_by?: string;
      /** A part of a place's name. Case and accents are ignored */
      place_contains?: string;
      sort?: ("started_at" | "distance_m" | "duration_s" | "energy_used_wh" | "max_speed_mps" | "avg_speed_mps");
      /** Unknown values come last either way */
      order?: ("asc" | "desc");
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: DrivePage;
  };
  /** Get a drive. GET /drives/{drive_id} */
  'drives.get': {
    type: 'query';
    input: {
      drive_id: number;
    };
    output: Drive;
  };
  /** Get a drive's route, from start to end. GET /drives/{drive_id}/positions */
  'drives.positions': {
    type: 'query';
    input: {
      drive_id: number;
      /** Thin to this many, keeping the extremes */
      points?: number;
    };
    output: Array<Position>;
  };
  /** Get a drive's route with the state of cabin and battery, from start to end. GET /drives/{drive_id}/details */
  'drives.details': {
    type: 'query';
    input: {
      drive_id: number;
    };
    output: Array<DriveDetail>;
  };
  /** Get a drive's readings, from start to end. GET /drives/{drive_id}/telemetry */
  'drives.telemetry': {
    type: 'query';
    input: {
      drive_id: number;
      /** Thin to this many, keeping the extremes */
      points?: number;
    };
    output: Array<DriveReading>;
  };
  /** List the roads driven, newest drive first. GET /roads */
  'drives.roads': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Road>;
  };
  /** List the distance that a vehicle covered unseen. GET /vehicles/{vehicle_id}/gaps */
  'drives.gaps': {
    type: 'query';
    input: {
      vehicle_id: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Gap>;
  };
  /** List the distance that any vehicle covered unseen, newest first. GET /gaps */
  'drives.fleetGaps': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Gap>;
  };
  /** Replace a drive's notes, tags and purpose. PUT /drives/{drive_id} */
  'logbook.replace': {
    type: 'mutation';
    input: {
      drive_id: number;
      notes?: string | null;
      tags?: Array<string> | null;
      purpose?: ("business" | "private" | "commute") | null;
      /** Who drove. Left out, it stays as it is */
      driver?: string | null;
    };
    output: Drive;
  };
  /** Change a drive's notes, tags, purpose or driver. PATCH /drives/{drive_id} */
  'logbook.update': {
    type: 'mutation';
    input: {
      drive_id: number;
      notes?: string | null;
      tags?: Array<string> | null;
      purpose?: ("business" | "private" | "commute") | null;
      /** Who drove. Left out, it stays as it is */
      driver?: string | null;
    };
    output: Drive;
  };
  /** Change the notes, tags, purpose or driver of many drives. PATCH /drives */
  'logbook.updateMany': {
    type: 'mutation';
    input: {
      notes?: string | null;
      tags?: Array<string> | null;
      purpose?: ("business" | "private" | "commute") | null;
      /** Who drove. Left out, it stays as it is */
      driver?: string | null;
      drive_ids: Array<number>;
    };
    output: Array<Drive>;
  };
  /** Total the drives by period and purpose, newest first. GET /logbook/totals */
  'logbook.totals': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Only drives with this tag */
      tag?: string;
      purpose?: ("business" | "private" | "commute");
      /** Only drives with, or without, a purpose */
      classified?: boolean;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string;
      period?: ("day" | "week" | "month" | "year");
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<LogbookTotal>;
  };
  /** Make a link to a drive that needs no login. POST /drives/{drive_id}/share */
  'driveLinks.create': {
    type: 'mutation';
    input: {
      drive_id: number;
      expires_in_days?: number;
    };
    output: NewDriveLink;
  };
  /** List a drive's links, newest first. GET /drives/{drive_id}/shares */
  'driveLinks.list': {
    type: 'query';
    input: {
      drive_id: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<DriveLink>;
  };
  /** Revoke a link by its token. DELETE /shares/{token} */
  'driveLinks.revoke': {
    type: 'mutation';
    input: {
      token: string;
    };
    output: Message;
  };
  /** Revoke a link by its id. DELETE /drives/{drive_id}/shares/{share_id} */
  'driveLinks.revokeById': {
    type: 'mutation';
    input: {
      drive_id: number;
      share_id: number;
    };
    output: Message;
  };
  /** Read a shared drive. GET /share/{token} */
  'driveLinks.open': {
    type: 'query';
    input: {
      token: string;
    };
    output: SharedDrivePayload;
  };
  /** List a vehicle's drives, charges, stays, updates and gaps, newest first. GET /vehicles/{vehicle_id}/diary */
  'diary.list': {
    type: 'query';
    input: {
      vehicle_id: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<DiaryEntry>;
  };
  /** List what was lost while parked, newest first. GET /vampire-drain */
  'vampireDrain.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Leave out shorter stays */
      min_hours?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<VampireDrain>;
  };
  /** Total what was lost while parked. GET /vampire-drain/stats */
  'vampireDrain.stats': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Leave out shorter stays */
      min_hours?: number;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: VampireDrainStats;
  };
  /** Account for a vehicle's energy. GET /vehicles/{vehicle_id}/energy-ledger */
  'energyLedger.vehicle': {
    type: 'query';
    input: {
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Also give each day or month */
      by?: ("day" | "month");
      vehicle_id: number;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: EnergyLedger;
  };
  /** Account for the energy of a group's vehicles. GET /groups/{group_id}/energy-ledger */
  'energyLedger.group': {
    type: 'query';
    input: {
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Also give each day or month */
      by?: ("day" | "month");
      group_id: number;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: EnergyLedger;
  };
  /** Total the driving and charging of the fleet, and of each vehicle. GET /analytics/fleet */
  'analytics.fleet': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: FleetAnalytics;
  };
  /** Total distance, energy and charging cost by day. GET /mileage/daily */
  'mileage.daily': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<DailyMileage>;
  };
  /** Total distance, energy and charging cost by month. GET /mileage/monthly */
  'mileage.monthly': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<MonthlyMileage>;
  };
  /** Get the total and average distance. GET /mileage/stats */
  'mileage.stats': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: MileageStats;
  };
  /** List states, oldest first, cut to the period. GET /states/timeline */
  'states.timeline': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<StatePeriod>;
  };
  /** List the states of one day. GET /states/daily */
  'states.daily': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** By default today, unless a period is given. A period cuts it */
      date?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<StatePeriod>;
  };
  /** Get a vehicle's latest state, and when it began. GET /vehicles/{vehicle_id}/states/latest */
  'states.latest': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: StateSpan | null;
  };
  /** Total the time spent in each state. GET /states/summary */
  'states.summary': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: StateSummary;
  };
  /** List automatic and saved trips, newest first. GET /trips */
  'trips.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      kind?: ("automatic" | "saved");
      /** Also the trips that began before the period and reach into it, whole */
      overlapping?: boolean;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<Trip>;
  };
  /** List the trips that a vehicle was on at a time. GET /trips/at */
  'trips.at': {
    type: 'query';
    input: {
      vehicle_id: number;
      time: string;
    };
    output: Array<Trip>;
  };
  /** Get a saved trip. GET /trips/{trip_id} */
  'trips.get': {
    type: 'query';
    input: {
      trip_id: number;
    };
    output: Trip;
  };
  /** Save a date range as a trip. POST /trips */
  'trips.create': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      name: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Trip;
  };
  /** Rename a saved trip or change its dates. PATCH /trips/{trip_id} */
  'trips.update': {
    type: 'mutation';
    input: {
      trip_id: number;
      name?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Trip;
  };
  /** Delete a saved trip, keeping its drives and charges. DELETE /trips/{trip_id} */
  'trips.delete': {
    type: 'mutation';
    input: {
      trip_id: number;
    };
    output: Message;
  };
  /** List charging sessions, by default newest first. GET /charging */
  'charging.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Where it took place: its whole name, in any case, accents or none */
      place?: string;
      /** Only sessions within this geofence */
      geofence_id?: number;
      charger_type?: ("ac" | "dc");
      /** Least cost, in its own currency, inclusive */
      min_cost?: number;
      /** Most cost, in its own currency, inclusive */
      max_cost?: number;
      /** Only sessions priced in this currency, such as EUR */
      currency?: string;
      /** Least duration, inclusive */
      min_duration_s?: number;
      /** Most duration, inclusive */
      max_duration_s?: number;
      /** Least energy added, inclusive */
      min_energy_wh?: number;
      /** Most energy added, inclusive */
      max_energy_wh?: number;
      /** Words that must all occur in its place or billed site. Case and accents are ignored */
      q?: string;
      /** Only those that have ended, or with false those that go on */
      finished?: boolean;
      /** Latest end, inclusive */
      ended_by?: string;
      /** A part of a place's name. Case and accents are ignored */
      place_contains?: string;
      sort?: ("started_at" | "cost" | "duration_s" | "energy_added_wh" | "max_power_w");
      /** Unknown values come last either way */
      order?: ("asc" | "desc");
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ChargingSession>;
  };
  /** Get a charging session. GET /charging/{session_id} */
  'charging.get': {
    type: 'query';
    input: {
      session_id: number;
    };
    output: ChargingSession;
  };
  /** Get a charging session's curve, from start to end. GET /charging/{session_id}/telemetry */
  'charging.telemetry': {
    type: 'query';
    input: {
      session_id: number;
      /** Thin to this many, keeping the extremes */
      points?: number;
    };
    output: Array<ChargingReading>;
  };
  /** Set or clear the cost of a charging session. PUT /charging/{session_id} */
  'costs.set': {
    type: 'mutation';
    input: {
      session_id: number;
      /** Null goes back to the billed or computed cost */
      cost: number | null;
      /** If absent, the charge's own, or else the owner's */
      currency?: string | null;
    };
    output: ChargingSession;
  };
  /** Change the cost of a charging session. PATCH /charging/{session_id} */
  'costs.patch': {
    type: 'mutation';
    input: {
      session_id: number;
      /** Null goes back to the billed or computed cost */
      cost: number | null;
      /** If absent, the charge's own, or else the owner's */
      currency?: string | null;
    };
    output: ChargingSession;
  };
  /** Fetch what Tesla billed for a vehicle's charges. POST /vehicles/{vehicle_id}/charging-history/sync */
  'costs.fetchBills': {
    type: 'mutation';
    input: {
      vehicle_id: number;
    };
    output: BillSync;
  };
  /** Total a vehicle's driving energy. GET /vehicles/{vehicle_id}/energy */
  'battery.energy': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: VehicleEnergy;
  };
  /** Estimate a battery's capacity, health and range. GET /vehicles/{vehicle_id}/battery */
  'battery.report': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: BatteryReport;
  };
  /** Set a battery's capacity when new. PUT /vehicles/{vehicle_id}/battery */
  'battery.setOriginal': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** Null returns to the measured figure */
      original_capacity_wh: number | null;
    };
    output: BatteryReport;
  };
  /** List a battery's capacity by month, newest first. GET /vehicles/{vehicle_id}/battery/history */
  'battery.history': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<CapacityMonth>;
  };
  /** Break consumption down by temperature and speed. GET /vehicles/{vehicle_id}/efficiency */
  'battery.efficiency': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Efficiency;
  };
  /** Total the energy lost between the grid and the battery. GET /vehicles/{vehicle_id}/charging-losses */
  'battery.losses': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: ChargingLosses;
  };
  /** Get power by battery level over the latest charges. GET /vehicles/{vehicle_id}/charging-curve */
  'battery.curve': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The kind of charges to draw the curve from */
      charger_type?: "ac" | "dc";
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<ChargingCurvePoint>;
  };
  /** Get one charge's power by battery level. GET /charging/{session_id}/curve */
  'battery.sessionCurve': {
    type: 'query';
    input: {
      session_id: number;
    };
    output: Array<ChargingCurvePoint>;
  };
  /** Look for a slow leak in each tyre. GET /vehicles/{vehicle_id}/tire-leaks */
  'battery.tireLeaks': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** Last day, inclusive */
      end_date?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<TireTrend>;
  };
  /** List the known signals. GET /signals */
  'signals.catalogue': {
    type: 'query';
    input: Record<string, never>;
    output: Array<SignalDefinition>;
  };
  /** Get the newest value of each of a vehicle's signals. GET /vehicles/{vehicle_id}/live */
  'signals.live': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: LiveState;
  };
  /** Get one signal's history, newest first. GET /vehicles/{vehicle_id}/signals/{field} */
  'signals.history': {
    type: 'query';
    input: {
      vehicle_id: number;
      field: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Thin to this many, keeping the extremes */
      points?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<SignalReading>;
  };
  /** Store signals. POST /telemetry/ingest */
  'telemetry.ingest': {
    type: 'mutation';
    input: {
      signals: Array<unknown>;
    };
    output: IngestReceipt;
  };
  /** List the messages that could not be decoded, newest first. GET /telemetry/dead-letters */
  'telemetry.deadLetters': {
    type: 'query';
    input: {
      vin?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<DeadLetter>;
  };
  /** Follow signals, drives, charges, states and your alerts as they happen. GET /events */
  'events.stream': {
    type: 'subscription';
    input: {
      /** Without it, every vehicle */
      vehicle_id?: number;
      group_id?: number;
      /** Without it, every signal */
      fields?: Array<string>;
      /** The id or cursor of the last event that you got, or `now`. `Last-Event-ID` overrides it */
      after?: string;
      /** Signals come only from these vehicles */
      signals_of?: Array<number>;
      /** Drives, charges and states come only from these vehicles. Alerts come from all */
      records_of?: Array<number>;
    };
    output: FleetEvent;
  };
  /** Follow signals as they arrive. GET /events/signals */
  'events.signals': {
    type: 'subscription';
    input: {
      /** Without it, every vehicle */
      vehicle_id?: number;
      group_id?: number;
      /** Without it, every signal */
      fields?: Array<string>;
      /** The id or cursor of the last event that you got, or `now`. `Last-Event-ID` overrides it */
      after?: string;
    };
    output: SignalEvent;
  };
  /** Tell how people sign in here. GET /auth/options */
  'signIn.options': {
    type: 'query';
    input: Record<string, never>;
    output: SignInOptions;
  };
  /** Sign in with a password. POST /auth/sign-in */
  'signIn.withPassword': {
    type: 'mutation';
    input: {
      /** The user's name, in any letter case */
      subject: string;
      password: string;
      /** For a user with TOTP: a code, or a backup code */
      code?: string;
    };
    output: SignedIn;
  };
  /** Sign out. POST /auth/sign-out */
  'signIn.signOut': {
    type: 'mutation';
    input: Record<string, never>;
    output: Message;
  };
  /** Become the first admin. POST /auth/first-admin */
  'signIn.firstAdmin': {
    type: 'mutation';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
      password: string;
      /** From the link */
      token: string;
    };
    output: SignedIn;
  };
  /** Turn sign-in on. POST /auth/enable-sign-in */
  'signIn.enable': {
    type: 'mutation';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
      password: string;
    };
    output: SignedIn;
  };
  /** Tell what a sign-in link is for. GET /auth/link */
  'signIn.link': {
    type: 'query';
    input: {
      /** From the link */
      token: string;
    };
    output: SignInLinkPurpose;
  };
  /** Choose a password by an invitation or a reset link. POST /auth/accept */
  'signIn.accept': {
    type: 'mutation';
    input: {
      /** From the link */
      token: string;
      /** Only for an invitation that names nobody */
      subject?: string;
      password: string;
    };
    output: SignedIn;
  };
  /** Tell whether you have a password. GET /auth/password */
  'signIn.password': {
    type: 'query';
    input: Record<string, never>;
    output: PasswordStatus;
  };
  /** Change your password. POST /auth/password */
  'signIn.changePassword': {
    type: 'mutation';
    input: {
      /** Needed unless you have none */
      current_password?: string;
      password: string;
    };
    output: Message;
  };
  /** List your signed-in devices. GET /auth/devices */
  'devices.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<Device>;
  };
  /** Sign a device out. DELETE /auth/devices/{device_id} */
  'devices.end': {
    type: 'mutation';
    input: {
      device_id: number;
    };
    output: Message;
  };
  /** Invite somebody. POST /admin/invitations */
  'invitations.create': {
    type: 'mutation';
    input: {
      /** Without it, whoever opens the link chooses a name */
      subject?: string;
      /** By default member, or the role that the named user has */
      role?: ("admin" | "member" | "viewer");
    };
    output: CreatedInvitation;
  };
  /** List the invitations and reset links that are unused. GET /admin/invitations */
  'invitations.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<Invitation>;
  };
  /** Withdraw an invitation or a reset link. DELETE /admin/invitations/{invitation_id} */
  'invitations.revoke': {
    type: 'mutation';
    input: {
      invitation_id: number;
    };
    output: Message;
  };
  /** Reset a user's sign-in. POST /admin/users/{user_id}/reset */
  'invitations.reset': {
    type: 'mutation';
    input: {
      user_id: number;
    };
    output: CreatedInvitation;
  };
  /** Tell who is calling. GET /me */
  'users.me': {
    type: 'query';
    input: Record<string, never>;
    output: Me;
  };
  /** List users. GET /admin/users */
  'users.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<User>;
  };
  /** Add a user before their first sign-in. POST /admin/users */
  'users.create': {
    type: 'mutation';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
      role?: ("admin" | "member" | "viewer");
      /** Answers 409 if the name is taken, in any letter case. Otherwise that user gets the role */
      only_new?: boolean;
    };
    output: User;
  };
  /** Change a user's role. PUT /admin/users/{user_id} */
  'users.setRole': {
    type: 'mutation';
    input: {
      user_id: number;
      role: ("admin" | "member" | "viewer");
    };
    output: User;
  };
  /** Remove a user. DELETE /admin/users/{user_id} */
  'users.delete': {
    type: 'mutation';
    input: {
      user_id: number;
    };
    output: Message;
  };
  /** List what each role may do, and who has it. GET /admin/rbac/matrix */
  'users.matrix': {
    type: 'query';
    input: Record<string, never>;
    output: RoleMatrix;
  };
  /** Change several roles, all or none. PUT /admin/rbac/matrix */
  'users.assignRoles': {
    type: 'mutation';
    input: {
      users: Array<({
        id: number;
        role: ("admin" | "member" | "viewer");
      })>;
    };
    output: RoleMatrix;
  };
  /** Tell whether an admin is acting as another user. GET /admin/impersonate */
  'impersonation.status': {
    type: 'query';
    input: Record<string, never>;
    output: Impersonation;
  };
  /** Act as another user for a while. POST /admin/impersonate */
  'impersonation.start': {
    type: 'mutation';
    input: {
      user_id?: number;
      /** The name that the user signs in with, or that the login proxy sends */
      subject?: string;
      duration_s?: number;
      reason?: string;
    };
    output: Impersonation;
  };
  /** Be yourself again. POST /admin/impersonate/end */
  'impersonation.end': {
    type: 'mutation';
    input: Record<string, never>;
    output: Message;
  };
  /** List who owns each vehicle. GET /admin/vehicles */
  'owners.list': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<VehicleOwner>;
  };
  /** Give a vehicle, with its history, to a user. PUT /admin/vehicles/{vehicle_id}/owner */
  'owners.set': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string | null;
    };
    output: Message;
  };
  /** List your groups and those shared with you. GET /groups */
  'groups.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<Group>;
  };
  /** Get a group. GET /groups/{group_id} */
  'groups.get': {
    type: 'query';
    input: {
      group_id: number;
    };
    output: Group;
  };
  /** Group vehicles that you own. POST /groups */
  'groups.create': {
    type: 'mutation';
    input: {
      name: string;
      vehicle_ids?: Array<number>;
    };
    output: Group;
  };
  /** Rename a group or replace its vehicles. PUT /groups/{group_id} */
  'groups.update': {
    type: 'mutation';
    input: {
      group_id: number;
      name?: string;
      vehicle_ids?: Array<number>;
    };
    output: Group;
  };
  /** Add vehicles to a group. POST /groups/{group_id}/vehicles */
  'groups.addVehicles': {
    type: 'mutation';
    input: {
      group_id: number;
      vehicle_ids: Array<number>;
    };
    output: Group;
  };
  /** Take a vehicle out of a group. DELETE /groups/{group_id}/vehicles/{vehicle_id} */
  'groups.removeVehicle': {
    type: 'mutation';
    input: {
      group_id: number;
      vehicle_id: number;
    };
    output: Message;
  };
  /** Delete a group, with its shares but not its vehicles. DELETE /groups/{group_id} */
  'groups.delete': {
    type: 'mutation';
    input: {
      group_id: number;
      /** Another of its kind, which takes over what of yours depends on it. Without one, those are switched off */
      move_to?: number;
    };
    output: Message;
  };
  /** Find the users of one name, in any letter case. GET /shares/recipients */
  'shares.recipients': {
    type: 'query';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
    };
    output: Array<Recipient>;
  };
  /** List who a vehicle is shared with. GET /vehicles/{vehicle_id}/shares */
  'shares.ofVehicle': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Array<Share>;
  };
  /** Share a vehicle, or change the level of a share. POST /vehicles/{vehicle_id}/shares */
  'shares.shareVehicle': {
    type: 'mutation';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
      level?: ("viewer" | "driver");
      vehicle_id: number;
    };
    output: Share;
  };
  /** Withdraw the share of a vehicle. DELETE /vehicles/{vehicle_id}/shares/{share_id} */
  'shares.withdrawVehicle': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      share_id: number;
    };
    output: Message;
  };
  /** List who a group is shared with. GET /groups/{group_id}/shares */
  'shares.ofGroup': {
    type: 'query';
    input: {
      group_id: number;
    };
    output: Array<Share>;
  };
  /** Share every vehicle that is, or will be, in a group. POST /groups/{group_id}/shares */
  'shares.shareGroup': {
    type: 'mutation';
    input: {
      /** The name that the user signs in with, or that the login proxy sends */
      subject: string;
      level?: ("viewer" | "driver");
      group_id: number;
    };
    output: Share;
  };
  /** Withdraw the share of a group. DELETE /groups/{group_id}/shares/{share_id} */
  'shares.withdrawGroup': {
    type: 'mutation';
    input: {
      group_id: number;
      share_id: number;
    };
    output: Message;
  };
  /** List changes and refusals, newest first. GET /system/audit */
  'audit.list': {
    type: 'query';
    input: {
      /** Matches the actor or the impersonator */
      actor?: string;
      /** A procedure (`groups.create`) or a family (`groups`) */
      action?: string;
      outcome?: ("succeeded" | "failed" | "refused");
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<AuditEntry>;
  };
  /** List your API keys, newest first. GET /api-keys */
  'apiKeys.list': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<ApiKey>;
  };
  /** Create an API key. POST /api-keys */
  'apiKeys.create': {
    type: 'mutation';
    input: {
      name: string;
      /** No scope implies another */
      scopes?: Array<("read" | "write" | "command" | "ingest")>;
      /** Without it, all your vehicles */
      vehicle_ids?: Array<number>;
      /** Without it, the key does not expire */
      expires_at?: string | null;
    };
    output: CreatedApiKey;
  };
  /** Revoke an API key. POST /api-keys/{api_key_id}/revoke */
  'apiKeys.revoke': {
    type: 'mutation';
    input: {
      api_key_id: number;
    };
    output: ApiKey;
  };
  /** Delete an API key. DELETE /api-keys/{api_key_id} */
  'apiKeys.delete': {
    type: 'mutation';
    input: {
      api_key_id: number;
    };
    output: Message;
  };
  /** Get your settings. GET /settings */
  'settings.get': {
    type: 'query';
    input: Record<string, never>;
    output: Settings;
  };
  /** Change your settings. PUT /settings */
  'settings.update': {
    type: 'mutation';
    input: {
      timezone?: string;
      currency?: string;
      units?: ("metric" | "imperial");
      /** The unit of distance, speed and elevation: one of `km`, `mi`. With any other value, or none, `units` decides */
      distance_unit?: unknown;
      /** The unit of temperature: one of `celsius`, `fahrenheit`. With any other value, or none, `units` decides */
      temperature_unit?: unknown;
      /** The unit of tyre pressure: one of `bar`, `psi`, `kpa`. With any other value, or none, `units` decides */
      pressure_unit?: unknown;
      /** The unit of consumption: one of `wh_per_km`, `wh_per_mi`, `kwh_per_100_km`, `km_per_kwh`, `mi_per_kwh`. With any other value, or none, `units` decides */
      consumption_unit?: unknown;
      /** Per kWh, in `currency` */
      electricity_price?: number | null;
      /** What each further window of a planned charge costs, in the currency of its prices. Anything but a number from 0 up counts as 0.02 */
      charge_window_fee?: unknown;
      /** For the whole install; admins change it */
      monthly_budget_usd?: number;
      [key: string]: unknown;
    };
    output: Message;
  };
  /** Suspend or resume calls to the vendor. POST /settings/suspend-api */
  'settings.suspendApi': {
    type: 'mutation';
    input: {
      /** Without it, the switch flips */
      suspended?: boolean;
    };
    output: ApiSuspension;
  };
  /** Export your settings, price feeds, geofences, rules, automations, channels and schedules. GET /settings/export */
  'portable.exportSettings': {
    type: 'query';
    input: Record<string, never>;
    output: SettingsExport;
  };
  /** Import a settings export. POST /settings/import */
  'portable.importSettings': {
    type: 'mutation';
    input: {
      format?: string;
      version?: number;
      exported_at?: string;
      settings?: {
        [key: string]: unknown;
      };
      quiet_hours?: {
        [key: string]: unknown;
      } | null;
      price_feeds?: Array<{
        [key: string]: unknown;
      }>;
      geofences?: Array<{
        [key: string]: unknown;
      }>;
      channels?: Array<{
        [key: string]: unknown;
      }>;
      alert_rules?: Array<{
        [key: string]: unknown;
      }>;
      automations?: Array<{
        [key: string]: unknown;
      }>;
      schedules?: Array<{
        [key: string]: unknown;
      }>;
      /** Entries whose car, place or rule is gone */
      left_out?: Array<string>;
      /** Check and count, and change nothing */
      dry_run?: boolean;
      [key: string]: unknown;
    };
    output: SettingsImport;
  };
  /** Get this month's use of the vendor's API, with its cost and a forecast. GET /system/api-usage */
  'apiUsage.get': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: ApiUsage;
  };
  /** List use and cost over time, oldest first. GET /system/api-usage/history */
  'apiUsage.history': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Inclusive. Default: 30 days before `to` */
      from?: string;
      /** Exclusive. Default: now */
      to?: string;
      /** As `from`, or the first day */
      start?: string;
      /** As `to`, or the last day, inclusive */
      end?: string;
      bucket?: ("hour" | "day" | "week" | "month");
      /** Default: the one in your settings */
      timezone?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
    };
    output: Array<ApiUsageBucket>;
  };
  /** List calls to the vendor, newest first. GET /api-logs */
  'apiLogs.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      method?: string;
      status_code?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ApiLog>;
  };
  /** Sum up the calls to the vendor. GET /api-logs/stats */
  'apiLogs.stats': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      method?: string;
      status_code?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: ApiLogStats;
  };
  /** Tell whether your two-factor codes are on. GET /auth/totp */
  'totp.status': {
    type: 'query';
    input: Record<string, never>;
    output: TotpStatus;
  };
  /** Start setting up two-factor codes. POST /auth/totp/enroll */
  'totp.enroll': {
    type: 'mutation';
    input: Record<string, never>;
    output: TotpSecret;
  };
  /** Turn two-factor codes on with a first code. POST /auth/totp/verify */
  'totp.verify': {
    type: 'mutation';
    input: {
      code: string;
    };
    output: BackupCodes;
  };
  /** Confirm it is you with a two-factor code. POST /auth/totp/sudo */
  'totp.sudo': {
    type: 'mutation';
    input: {
      code: string;
    };
    output: SudoToken;
  };
  /** Replace your backup codes. POST /auth/totp/backup-codes/regenerate */
  'totp.regenerateBackupCodes': {
    type: 'mutation';
    input: Record<string, never>;
    output: BackupCodes;
  };
  /** Turn two-factor codes off, with their backup codes. DELETE /auth/totp */
  'totp.remove': {
    type: 'mutation';
    input: Record<string, never>;
    output: Message;
  };
  /** List tire pressure readings, newest first. GET /tire-pressure */
  'tirePressure.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<TirePressureReading>;
  };
  /** Get the latest tire pressure reading. GET /tire-pressure/latest */
  'tirePressure.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: TirePressureReading;
  };
  /** List motor readings, newest first. GET /motor */
  'motor.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<MotorReading>;
  };
  /** Get the latest motor reading. GET /motor/latest */
  'motor.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: MotorReading;
  };
  /** List climate readings, newest first. GET /climate */
  'climate.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ClimateReading>;
  };
  /** Get the latest climate reading. GET /climate/latest */
  'climate.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: ClimateReading;
  };
  /** List security readings, newest first. GET /security */
  'security.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<SecurityReading>;
  };
  /** Get the latest security reading. GET /security/latest */
  'security.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: SecurityReading;
  };
  /** List charging telemetry readings, newest first. GET /charging-telemetry */
  'chargingTelemetry.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ChargingTelemetryReading>;
  };
  /** Get the latest charging telemetry reading. GET /charging-telemetry/latest */
  'chargingTelemetry.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: ChargingTelemetryReading;
  };
  /** List media readings, newest first. GET /media */
  'media.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<MediaReading>;
  };
  /** Get the latest media reading. GET /media/latest */
  'media.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: MediaReading;
  };
  /** List vehicle config readings, newest first. GET /vehicle-config */
  'vehicleConfig.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<VehicleConfigReading>;
  };
  /** Get the latest vehicle config reading. GET /vehicle-config/latest */
  'vehicleConfig.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: VehicleConfigReading;
  };
  /** List location readings, newest first. GET /location-snapshots */
  'locationSnapshots.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<LocationSnapshotsReading>;
  };
  /** Get the latest location reading. GET /location-snapshots/latest */
  'locationSnapshots.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: LocationSnapshotsReading;
  };
  /** List safety readings, newest first. GET /safety */
  'safety.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<SafetyReading>;
  };
  /** Get the latest safety reading. GET /safety/latest */
  'safety.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: SafetyReading;
  };
  /** List user preferences readings, newest first. GET /user-preferences */
  'userPreferences.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<UserPreferencesReading>;
  };
  /** Get the latest user preferences reading. GET /user-preferences/latest */
  'userPreferences.latest': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: UserPreferencesReading;
  };
  /** List software updates, newest first. GET /software-updates */
  'softwareUpdates.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<SoftwareUpdate>;
  };
  /** Get the state of the server. GET /system/status */
  'system.status': {
    type: 'query';
    input: Record<string, never>;
    output: SystemStatus;
  };
  /** Check each part of the server. GET /system/health */
  'system.health': {
    type: 'query';
    input: Record<string, never>;
    output: SystemHealth;
  };
  /** Get the version. GET /system/version */
  'system.version': {
    type: 'query';
    input: Record<string, never>;
    output: SystemVersion;
  };
  /** List the background jobs of this replica. GET /system/workers */
  'system.workers': {
    type: 'query';
    input: Record<string, never>;
    output: Array<SystemWorker>;
  };
  /** List the callers that the cars' port turned away. GET /system/stream-refusals */
  'system.streamRefusals': {
    type: 'query';
    input: Record<string, never>;
    output: Array<StreamRefusal>;
  };
  /** List every error code. GET /system/errors/catalog */
  'system.errorCatalog': {
    type: 'query';
    input: Record<string, never>;
    output: Array<ErrorCatalogEntry>;
  };
  /** Review the settings. GET /system/config-validation */
  'system.configValidation': {
    type: 'query';
    input: Record<string, never>;
    output: ConfigValidation;
  };
  /** See whether signals arrive. GET /telemetry */
  'system.telemetry': {
    type: 'query';
    input: Record<string, never>;
    output: TelemetryStatus;
  };
  /** Get the size of each table. GET /dev-tools/db-stats */
  'devTools.dbStats': {
    type: 'query';
    input: Record<string, never>;
    output: DatabaseStats;
  };
  /** List the migrations. GET /dev-tools/migration-status */
  'devTools.migrationStatus': {
    type: 'query';
    input: Record<string, never>;
    output: MigrationStatus;
  };
  /** Publish a test message, and wait for the broker to take it. POST /dev-tools/mqtt-test */
  'devTools.mqttTest': {
    type: 'mutation';
    input: Record<string, never>;
    output: MqttTest;
  };
  /** See which settings have a value, without the values. GET /dev-tools/env-check */
  'devTools.envCheck': {
    type: 'query';
    input: Record<string, never>;
    output: Array<SettingPresence>;
  };
  /** List your alerts, newest first. GET /alerts */
  'alerts.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      read?: boolean;
      rule_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Alert>;
  };
  /** Get an alert. GET /alerts/{alert_id} */
  'alerts.get': {
    type: 'query';
    input: {
      alert_id: number;
    };
    output: Alert;
  };
  /** Mark an alert as read. POST /alerts/{alert_id}/read */
  'alerts.markRead': {
    type: 'mutation';
    input: {
      alert_id: number;
    };
    output: Message;
  };
  /** Mark all your alerts as read. POST /alerts/read-all */
  'alerts.markAllRead': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Message;
  };
  /** List your alert rules. GET /alerts/rules */
  'alertRules.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: Array<AlertRule>;
  };
  /** Get an alert rule. GET /alerts/rules/{rule_id} */
  'alertRules.get': {
    type: 'query';
    input: {
      rule_id: number;
    };
    output: AlertRule;
  };
  /** Create an alert rule for a vehicle or a group. POST /alerts/rules */
  'alertRules.create': {
    type: 'mutation';
    input: {
      type: ("battery_low" | "speed_limit" | "geofence_enter" | "geofence_exit" | "sentry_mode" | "drive_ended" | "charge_complete" | "charge_interrupted" | "not_plugged_in" | "left_unlocked" | "left_open" | "tire_pressure_low" | "cabin_hot" | "update_available" | "vehicle_warning" | "connection_broken" | "budget" | "signal");
      /** In SI units; ignored by types that need none */
      threshold?: number | null;
      geofence_id?: number | null;
      params?: ({
        /** signal: the field to watch */
        field?: string;
        operator?: ("gt" | "gte" | "lt" | "lte" | "eq" | "ne");
        /** signal: what to compare with, in SI units */
        value?: number | boolean | string;
        /** How long the condition must hold */
        duration_s?: number;
        /** not_plugged_in: the time of day in your zone */
        time?: string;
        /** vehicle_warning: also the codes for Tesla Service, which the driver never sees */
        include_service?: boolean;
      });
      name: string;
      /** Null is every channel, and empty is none */
      channel_ids?: Array<number> | null;
      severity?: ("info" | "warning" | "critical");
      /** Sent to the car when the rule fires */
      command?: {
        command: string;
        params?: {
          [key: string]: unknown;
        };
      } | null;
      enabled?: boolean;
      vehicle_id?: number;
      group_id?: number;
    };
    output: AlertRule;
  };
  /** Change an alert rule. PUT /alerts/rules/{rule_id} */
  'alertRules.update': {
    type: 'mutation';
    input: {
      type?: ("battery_low" | "speed_limit" | "geofence_enter" | "geofence_exit" | "sentry_mode" | "drive_ended" | "charge_complete" | "charge_interrupted" | "not_plugged_in" | "left_unlocked" | "left_open" | "tire_pressure_low" | "cabin_hot" | "update_available" | "vehicle_warning" | "connection_broken" | "budget" | "signal");
      /** In SI units; ignored by types that need none */
      threshold?: number | null;
      geofence_id?: number | null;
      params?: ({
        /** signal: the field to watch */
        field?: string;
        operator?: ("gt" | "gte" | "lt" | "lte" | "eq" | "ne");
        /** signal: what to compare with, in SI units */
        value?: number | boolean | string;
        /** How long the condition must hold */
        duration_s?: number;
        /** not_plugged_in: the time of day in your zone */
        time?: string;
        /** vehicle_warning: also the codes for Tesla Service, which the driver never sees */
        include_service?: boolean;
      });
      name?: string;
      /** Null is every channel, and empty is none */
      channel_ids?: Array<number> | null;
      severity?: ("info" | "warning" | "critical");
      /** Sent to the car when the rule fires */
      command?: {
        command: string;
        params?: {
          [key: string]: unknown;
        };
      } | null;
      enabled?: boolean;
      rule_id: number;
      /** Moves the rule to this vehicle. Null changes nothing */
      vehicle_id?: number | null;
      /** Moves the rule to this group. Null changes nothing */
      group_id?: number | null;
    };
    output: AlertRule;
  };
  /** Delete an alert rule. DELETE /alerts/rules/{rule_id} */
  'alertRules.delete': {
    type: 'mutation';
    input: {
      rule_id: number;
      /** Another of its kind, which takes over what of yours depends on it. Without one, those are switched off */
      move_to?: number;
    };
    output: Message;
  };
  /** Show when a rule would have fired. POST /alerts/rules/preview */
  'alertRules.preview': {
    type: 'query';
    input: {
      type: ("battery_low" | "speed_limit" | "geofence_enter" | "geofence_exit" | "sentry_mode" | "drive_ended" | "charge_complete" | "charge_interrupted" | "not_plugged_in" | "left_unlocked" | "left_open" | "tire_pressure_low" | "cabin_hot" | "update_available" | "vehicle_warning" | "connection_broken" | "budget" | "signal");
      /** In SI units; ignored by types that need none */
      threshold?: number | null;
      geofence_id?: number | null;
      params?: ({
        /** signal: the field to watch */
        field?: string;
        operator?: ("gt" | "gte" | "lt" | "lte" | "eq" | "ne");
        /** signal: what to compare with, in SI units */
        value?: number | boolean | string;
        /** How long the condition must hold */
        duration_s?: number;
        /** not_plugged_in: the time of day in your zone */
        time?: string;
        /** vehicle_warning: also the codes for Tesla Service, which the driver never sees */
        include_service?: boolean;
      });
      vehicle_id: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: AlertTrial;
  };
  /** List your geofences. GET /geofences */
  'geofences.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<Geofence>;
  };
  /** Create a geofence. POST /geofences */
  'geofences.create': {
    type: 'mutation';
    input: {
      name: string;
      latitude: number;
      longitude: number;
      /** Metres */
      radius: number;
      /** Where no tariff applies */
      cost_per_kwh?: number | null;
      cost_per_minute?: number | null;
      session_fee?: number | null;
      /** Null means the owner's */
      currency?: string | null;
      tariffs?: Array<({
        cost_per_kwh: number;
        /** HH:MM, inclusive; 00:00 if absent */
        start_time?: string | null;
        /** HH:MM, exclusive; before `start_time`, it is on the next day */
        end_time?: string | null;
        /** 1 is Monday */
        weekdays?: Array<number> | null;
        /** The first day */
        valid_from?: string | null;
        /** The last day */
        valid_to?: string | null;
      })> | null;
      /** One of its owner's feeds, which sets the price per kWh and the currency from its first price on */
      price_feed_id?: number | null;
      /** For energy from the house's surplus. Null means the grid's price */
      solar_cost_per_kwh?: number | null;
    };
    output: Geofence;
  };
  /** Get a geofence. GET /geofences/{geofence_id} */
  'geofences.get': {
    type: 'query';
    input: {
      geofence_id: number;
    };
    output: Geofence;
  };
  /** Change a geofence. PUT /geofences/{geofence_id} */
  'geofences.update': {
    type: 'mutation';
    input: {
      name?: string;
      latitude?: number;
      longitude?: number;
      /** Metres */
      radius?: number;
      /** Where no tariff applies */
      cost_per_kwh?: number | null;
      cost_per_minute?: number | null;
      session_fee?: number | null;
      /** Null means the owner's */
      currency?: string | null;
      tariffs?: Array<({
        cost_per_kwh: number;
        /** HH:MM, inclusive; 00:00 if absent */
        start_time?: string | null;
        /** HH:MM, exclusive; before `start_time`, it is on the next day */
        end_time?: string | null;
        /** 1 is Monday */
        weekdays?: Array<number> | null;
        /** The first day */
        valid_from?: string | null;
        /** The last day */
        valid_to?: string | null;
      })> | null;
      /** One of its owner's feeds, which sets the price per kWh and the currency from its first price on */
      price_feed_id?: number | null;
      /** For energy from the house's surplus. Null means the grid's price */
      solar_cost_per_kwh?: number | null;
      geofence_id: number;
    };
    output: Geofence;
  };
  /** Delete a geofence. DELETE /geofences/{geofence_id} */
  'geofences.delete': {
    type: 'mutation';
    input: {
      geofence_id: number;
      /** Another of its kind, which takes over what of yours depends on it. Without one, those are switched off */
      move_to?: number;
    };
    output: Message;
  };
  /** List the places where drives ended, most visited first. GET /locations */
  'locations.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<VisitedLocation>;
  };
  /** List the spots where vehicles stop, most visited first. GET /locations/clusters */
  'locations.clusters': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<StopCluster>;
  };
  /** Count the charges and arrivals that a geofence would hold. GET /locations/circle */
  'locations.circle': {
    type: 'query';
    input: {
      latitude: number;
      longitude: number;
      /** Metres */
      radius: number;
      vehicle_id?: number;
      group_id?: number;
    };
    output: CircleContents;
  };
  /** Name the place where a vehicle is now. GET /vehicles/{vehicle_id}/place */
  'locations.ofVehicle': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: VehiclePlace;
  };
  /** List up to 40 towns spread over an area, to label a map. GET /locations/towns */
  'locations.towns': {
    type: 'query';
    input: {
      south: number;
      west: number;
      north: number;
      /** Less than `west` when the area crosses the 180th meridian */
      east: number;
    };
    output: Array<MapTown>;
  };
  /** List the credits to show beside place names. GET /locations/credits */
  'locations.credits': {
    type: 'query';
    input: Record<string, never>;
    output: Array<PlaceCredit>;
  };
  /** List your notifications, newest first. GET /notifications/logs */
  'deliveries.logs': {
    type: 'query';
    input: {
      channel_id?: number;
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      alert_id?: number;
      status?: ("pending" | "sent" | "failed" | "cancelled");
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<NotificationLogEntry>;
  };
  /** Count sent and failed notifications. GET /notifications/stats */
  'deliveries.stats': {
    type: 'query';
    input: {
      channel_id?: number;
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: NotificationStats;
  };
  /** Count notifications by channel, event and day. GET /notifications/analytics */
  'deliveries.analytics': {
    type: 'query';
    input: {
      channel_id?: number;
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: NotificationAnalytics;
  };
  /** Count one channel's notifications. GET /notifications/{channel_id}/metrics */
  'deliveries.metrics': {
    type: 'query';
    input: {
      channel_id: number;
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: NotificationStats;
  };
  /** List your digest schedules. GET /notifications/schedules */
  'schedules.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<NotificationSchedule>;
  };
  /** Schedule a digest of distance, energy and cost. POST /notifications/schedules */
  'schedules.create': {
    type: 'mutation';
    input: {
      name: string;
      /** Five fields, in your time zone */
      cron: string;
      enabled?: boolean;
      /** Null is all your channels, and empty is none */
      channel_ids?: Array<number> | null;
      /** Null is every car that you can see */
      vehicle_ids?: Array<number> | null;
    };
    output: NotificationSchedule;
  };
  /** Get a digest schedule. GET /notifications/schedules/{schedule_id} */
  'schedules.get': {
    type: 'query';
    input: {
      schedule_id: number;
    };
    output: NotificationSchedule;
  };
  /** Change a digest schedule. PUT /notifications/schedules/{schedule_id} */
  'schedules.update': {
    type: 'mutation';
    input: {
      name?: string;
      /** Five fields, in your time zone */
      cron?: string;
      enabled?: boolean;
      /** Null is all your channels, and empty is none */
      channel_ids?: Array<number> | null;
      /** Null is every car that you can see */
      vehicle_ids?: Array<number> | null;
      schedule_id: number;
    };
    output: NotificationSchedule;
  };
  /** Delete a digest schedule. DELETE /notifications/schedules/{schedule_id} */
  'schedules.delete': {
    type: 'mutation';
    input: {
      schedule_id: number;
    };
    output: Message;
  };
  /** List your automations. GET /automations */
  'automations.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: Array<Automation>;
  };
  /** List ready-made automations. GET /automations/presets */
  'automations.presets': {
    type: 'query';
    input: Record<string, never>;
    output: Array<AutomationPreset>;
  };
  /** List the runs of your automations, newest first. GET /automations/history */
  'automations.history': {
    type: 'query';
    input: {
      automation_id?: number;
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<AutomationRun>;
  };
  /** Create an automation. POST /automations */
  'automations.create': {
    type: 'mutation';
    input: {
      name: string;
      vehicle_id: number;
      enabled?: boolean;
      trigger: ("rule" | "cron" | "webhook");
      rule_id?: number | null;
      /** Five fields, in your time zone */
      cron?: string | null;
      conditions?: Array<{
        type: ("place" | "time" | "signal");
        geofence_id?: number;
        /** False asks for the car to be elsewhere */
        inside?: boolean;
        after?: string;
        before?: string;
        /** 1 is Monday */
        weekdays?: Array<number>;
        field?: string;
        operator?: ("eq" | "ne" | "lt" | "lte" | "gt" | "gte");
        /** In the signal's SI unit */
        value?: unknown;
        /** An older reading counts as unknown */
        max_age_s?: number;
      }>;
      actions: Array<{
        type: ("command" | "notification");
        command?: string;
        params?: {
          [key: string]: unknown;
        };
        message?: string;
      }>;
      /** Null means all your channels */
      channel_ids?: Array<number> | null;
    };
    output: Automation;
  };
  /** Get an automation. GET /automations/{automation_id} */
  'automations.get': {
    type: 'query';
    input: {
      automation_id: number;
    };
    output: Automation;
  };
  /** Change an automation. PUT /automations/{automation_id} */
  'automations.update': {
    type: 'mutation';
    input: {
      name?: string;
      vehicle_id?: number;
      enabled?: boolean;
      trigger?: ("rule" | "cron" | "webhook");
      rule_id?: number | null;
      /** Five fields, in your time zone */
      cron?: string | null;
      conditions?: Array<{
        type: ("place" | "time" | "signal");
        geofence_id?: number;
        /** False asks for the car to be elsewhere */
        inside?: boolean;
        after?: string;
        before?: string;
        /** 1 is Monday */
        weekdays?: Array<number>;
        field?: string;
        operator?: ("eq" | "ne" | "lt" | "lte" | "gt" | "gte");
        /** In the signal's SI unit */
        value?: unknown;
        /** An older reading counts as unknown */
        max_age_s?: number;
      }>;
      actions?: Array<{
        type: ("command" | "notification");
        command?: string;
        params?: {
          [key: string]: unknown;
        };
        message?: string;
      }>;
      /** Null means all your channels */
      channel_ids?: Array<number> | null;
      automation_id: number;
    };
    output: Automation;
  };
  /** Turn an automation on or off. PATCH /automations/{automation_id}/toggle */
  'automations.toggle': {
    type: 'mutation';
    input: {
      automation_id: number;
      /** Without it, the switch flips */
      enabled?: boolean;
    };
    output: Automation;
  };
  /** Delete an automation and its history. DELETE /automations/{automation_id} */
  'automations.delete': {
    type: 'mutation';
    input: {
      automation_id: number;
    };
    output: Message;
  };
  /** Show what an automation would do now. POST /automations/{automation_id}/test-run */
  'automations.testRun': {
    type: 'mutation';
    input: {
      automation_id: number;
    };
    output: AutomationDryRun;
  };
  /** Run an automation now. POST /automations/{automation_id}/run */
  'automations.run': {
    type: 'mutation';
    input: {
      automation_id: number;
      /** Run even if they do not hold */
      ignore_conditions?: boolean;
    };
    output: AutomationStarted;
  };
  /** Replace an automation's webhook token. POST /automations/{automation_id}/rotate-token */
  'automations.rotateToken': {
    type: 'mutation';
    input: {
      automation_id: number;
    };
    output: Automation;
  };
  /** Start an automation by its webhook token. POST /automations/webhook/{token} */
  'automations.webhook': {
    type: 'mutation';
    input: {
      token: string;
    };
    output: AutomationStarted;
  };
  /** Get the gas price and its source. GET /gas-price/status */
  'gasPrice.status': {
    type: 'query';
    input: Record<string, never>;
    output: GasPriceStatus;
  };
  /** List gas prices, newest first. GET /gas-price/history */
  'gasPrice.history': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<GasPrice>;
  };
  /** Get the savings against a petrol car. GET /gas-price/savings */
  'gasPrice.savings': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Of the petrol car compared with */
      litres_per_100km?: number;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: PetrolSavings;
  };
  /** Fetch the gas price now. POST /gas-price/poll */
  'gasPrice.poll': {
    type: 'mutation';
    input: Record<string, never>;
    output: GasPricePoll;
  };
  /** Turn scheduled polling on or off. POST /gas-price/toggle */
  'gasPrice.toggle': {
    type: 'mutation';
    input: Record<string, never>;
    output: GasPriceToggle;
  };
  /** Choose the source, or type a price. PUT /gas-price/config */
  'gasPrice.configure': {
    type: 'mutation';
    input: {
      enabled?: boolean;
      /** Becomes `manual` when a price is given */
      source?: ("eia" | "manual");
      /** Of the petrol car compared with */
      litres_per_100km?: number;
      /** Needs `unit` and `currency` */
      price?: number;
      unit?: ("litre" | "gallon" | "imperial_gallon");
      currency?: string;
      /** When the price took effect; now by default */
      recorded_at?: string;
    };
    output: Message;
  };
  /** Download records, signals, a logbook or the account. GET /export/{type} */
  'exports.download': {
    type: 'query';
    input: {
      type: ("drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup");
      /** By default every vehicle that you may read */
      vehicle_id?: number;
      /** Only the vehicles that are in this group now */
      group_id?: number;
      /** By default csv, and json for the account */
      format?: ("csv" | "json" | "parquet");
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string;
      /** Only drives that began or ended within this geofence, or charges within it */
      geofence_id?: number;
      charger_type?: ("ac" | "dc");
      /** Least cost, in its own currency, inclusive */
      min_cost?: number;
      /** Most cost, in its own currency, inclusive */
      max_cost?: number;
      /** Only sessions priced in this currency, such as EUR */
      currency?: string;
      /** Least duration, inclusive */
      min_duration_s?: number;
      /** Most duration, inclusive */
      max_duration_s?: number;
      /** Least energy used or added, inclusive */
      min_energy_wh?: number;
      /** Most energy used or added, inclusive */
      max_energy_wh?: number;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string;
      /** Only drives with this tag */
      tag?: string;
      purpose?: ("business" | "private" | "commute");
      /** Only drives with, or without, a purpose */
      classified?: boolean;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string;
      /** Least distance, inclusive */
      min_distance_m?: number;
      /** Most distance, inclusive */
      max_distance_m?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: FileInfo;
  };
  /** Download a drive's route as GPX or GeoJSON. GET /drives/{drive_id}/route */
  'exports.driveRoute': {
    type: 'query';
    input: {
      drive_id: number;
      format?: ("gpx" | "geojson");
    };
    output: FileInfo;
  };
  /** Download a saved trip's route as GPX or GeoJSON. GET /trips/{trip_id}/route */
  'exports.tripRoute': {
    type: 'query';
    input: {
      trip_id: number;
      format?: ("gpx" | "geojson");
    };
    output: FileInfo;
  };
  /** Download the routes of the drives in a period as GPX or GeoJSON. GET /vehicles/{vehicle_id}/route */
  'exports.vehicleRoute': {
    type: 'query';
    input: {
      vehicle_id: number;
      format?: ("gpx" | "geojson");
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: FileInfo;
  };
  /** Start an export in the background. POST /export/jobs */
  'exportJobs.create': {
    type: 'mutation';
    input: {
      type: ("drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup");
      /** By default every vehicle that you may read */
      vehicle_id?: number;
      /** Only the vehicles that are in this group now */
      group_id?: number;
      /** By default csv, and json for the account */
      format?: ("csv" | "json" | "parquet");
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string;
      /** Only drives that began or ended within this geofence, or charges within it */
      geofence_id?: number;
      charger_type?: ("ac" | "dc");
      /** Least cost, in its own currency, inclusive */
      min_cost?: number;
      /** Most cost, in its own currency, inclusive */
      max_cost?: number;
      /** Only sessions priced in this currency, such as EUR */
      currency?: string;
      /** Least duration, inclusive */
      min_duration_s?: number;
      /** Most duration, inclusive */
      max_duration_s?: number;
      /** Least energy used or added, inclusive */
      min_energy_wh?: number;
      /** Most energy used or added, inclusive */
      max_energy_wh?: number;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string;
      /** Only drives with this tag */
      tag?: string;
      purpose?: ("business" | "private" | "commute");
      /** Only drives with, or without, a purpose */
      classified?: boolean;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string;
      /** Least distance, inclusive */
      min_distance_m?: number;
      /** Most distance, inclusive */
      max_distance_m?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: ExportJob;
  };
  /** List your export jobs, newest first. GET /export/jobs */
  'exportJobs.list': {
    type: 'query';
    input: {
      schedule_id?: number;
      type?: ("drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup");
      status?: ("pending" | "running" | "completed" | "failed");
      vehicle_id?: number;
      group_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ExportJob>;
  };
  /** Get an export job's status and progress. GET /export/jobs/{job_id} */
  'exportJobs.get': {
    type: 'query';
    input: {
      job_id: number;
    };
    output: ExportJob;
  };
  /** Download a completed job's file. GET /export/jobs/{job_id}/download */
  'exportJobs.download': {
    type: 'query';
    input: {
      job_id: number;
    };
    output: FileInfo;
  };
  /** Delete an export job and its file, stopping it if it runs. DELETE /export/jobs/{job_id} */
  'exportJobs.delete': {
    type: 'mutation';
    input: {
      job_id: number;
    };
    output: Message;
  };
  /** List your scheduled exports. GET /scheduled-exports */
  'scheduledExports.list': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<ScheduledExport>;
  };
  /** Get a scheduled export. GET /scheduled-exports/{schedule_id} */
  'scheduledExports.get': {
    type: 'query';
    input: {
      schedule_id: number;
    };
    output: ScheduledExport;
  };
  /** Schedule an export. POST /scheduled-exports */
  'scheduledExports.create': {
    type: 'mutation';
    input: {
      type: ("drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup");
      /** By default csv, and json for the account */
      format?: ("csv" | "json" | "parquet");
      name: string;
      /** Five fields, in your time zone */
      cron: string;
      /** Null is every vehicle that you may read at the time */
      vehicle_id?: number | null;
      /** Only the vehicles that are in this group at the time */
      group_id?: number | null;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string | null;
      /** Only drives that began or ended within this geofence, or charges within it */
      geofence_id?: number | null;
      charger_type?: ("ac" | "dc") | null;
      /** Least cost, in its own currency, inclusive */
      min_cost?: number | null;
      /** Most cost, in its own currency, inclusive */
      max_cost?: number | null;
      /** Only sessions priced in this currency, such as EUR */
      currency?: string | null;
      /** Least duration, inclusive */
      min_duration_s?: number | null;
      /** Most duration, inclusive */
      max_duration_s?: number | null;
      /** Least energy used or added, inclusive */
      min_energy_wh?: number | null;
      /** Most energy used or added, inclusive */
      max_energy_wh?: number | null;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string | null;
      /** Only drives with this tag */
      tag?: string | null;
      purpose?: ("business" | "private" | "commute") | null;
      /** Only drives with, or without, a purpose */
      classified?: boolean | null;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string | null;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string | null;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string | null;
      /** Least distance, inclusive */
      min_distance_m?: number | null;
      /** Most distance, inclusive */
      max_distance_m?: number | null;
      /** Whole days before the run. Null is all history */
      period_days?: number | null;
      /** How many files stay. Default 5 */
      keep?: number;
      /** Default true */
      enabled?: boolean;
    };
    output: ScheduledExport;
  };
  /** Change a scheduled export. PUT /scheduled-exports/{schedule_id} */
  'scheduledExports.update': {
    type: 'mutation';
    input: {
      type?: ("drives" | "charging" | "trips" | "positions" | "analytics" | "logbook" | "signals" | "account" | "backup");
      /** By default csv, and json for the account */
      format?: ("csv" | "json" | "parquet");
      name?: string;
      /** Five fields, in your time zone */
      cron?: string;
      /** Null is every vehicle that you may read at the time */
      vehicle_id?: number | null;
      /** Only the vehicles that are in this group at the time */
      group_id?: number | null;
      /** Where it began or ended: its whole name, in any case, accents or none */
      place?: string | null;
      /** Only drives that began or ended within this geofence, or charges within it */
      geofence_id?: number | null;
      charger_type?: ("ac" | "dc") | null;
      /** Least cost, in its own currency, inclusive */
      min_cost?: number | null;
      /** Most cost, in its own currency, inclusive */
      max_cost?: number | null;
      /** Only sessions priced in this currency, such as EUR */
      currency?: string | null;
      /** Least duration, inclusive */
      min_duration_s?: number | null;
      /** Most duration, inclusive */
      max_duration_s?: number | null;
      /** Least energy used or added, inclusive */
      min_energy_wh?: number | null;
      /** Most energy used or added, inclusive */
      max_energy_wh?: number | null;
      /** Words that must all occur in its notes, tags or places. Case and accents are ignored */
      q?: string | null;
      /** Only drives with this tag */
      tag?: string | null;
      purpose?: ("business" | "private" | "commute") | null;
      /** Only drives with, or without, a purpose */
      classified?: boolean | null;
      /** Who drove: the whole name, in any case, accents or none */
      driver?: string | null;
      /** Where it began: its whole name, in any case, accents or none */
      start_place?: string | null;
      /** Where it ended: its whole name, in any case, accents or none */
      end_place?: string | null;
      /** Least distance, inclusive */
      min_distance_m?: number | null;
      /** Most distance, inclusive */
      max_distance_m?: number | null;
      /** Whole days before the run. Null is all history */
      period_days?: number | null;
      /** How many files stay. Default 5 */
      keep?: number;
      /** Default true */
      enabled?: boolean;
      schedule_id: number;
    };
    output: ScheduledExport;
  };
  /** Delete a scheduled export. DELETE /scheduled-exports/{schedule_id} */
  'scheduledExports.delete': {
    type: 'mutation';
    input: {
      schedule_id: number;
    };
    output: Message;
  };
  /** Run a scheduled export now. POST /scheduled-exports/{schedule_id}/run */
  'scheduledExports.run': {
    type: 'mutation';
    input: {
      schedule_id: number;
    };
    output: ExportJob;
  };
  /** List your channels. GET /notifications */
  'channels.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<NotificationChannel>;
  };
  /** Create a channel. POST /notifications */
  'channels.create': {
    type: 'mutation';
    input: {
      name: string;
      type: ("email" | "webhook" | "telegram" | "pushover" | "ntfy" | "push");
      /** webhook: url, secret. telegram: bot_token, chat_id. pushover: token, user. ntfy: server, topic, token, username, password. push: endpoint, p256dh, auth, vapid_public_key, vapid_private_key, site. email: host, port, from, to, username, password, security. */
      config: {
        [key: string]: unknown;
      };
      enabled?: boolean;
    };
    output: NotificationChannel;
  };
  /** Get your quiet hours. GET /notifications/quiet-hours */
  'channels.quietHours': {
    type: 'query';
    input: Record<string, never>;
    output: QuietHours;
  };
  /** Set your quiet hours. PUT /notifications/quiet-hours */
  'channels.setQuietHours': {
    type: 'mutation';
    input: {
      enabled?: boolean;
      start: string;
      end: string;
    };
    output: QuietHours;
  };
  /** Get a channel. GET /notifications/{channel_id} */
  'channels.get': {
    type: 'query';
    input: {
      channel_id: number;
    };
    output: NotificationChannel;
  };
  /** Change a channel. PUT /notifications/{channel_id} */
  'channels.update': {
    type: 'mutation';
    input: {
      name?: string;
      type?: ("email" | "webhook" | "telegram" | "pushover" | "ntfy" | "push");
      /** webhook: url, secret. telegram: bot_token, chat_id. pushover: token, user. ntfy: server, topic, token, username, password. push: endpoint, p256dh, auth, vapid_public_key, vapid_private_key, site. email: host, port, from, to, username, password, security. */
      config?: {
        [key: string]: unknown;
      };
      enabled?: boolean;
      channel_id: number;
    };
    output: NotificationChannel;
  };
  /** Delete a channel. DELETE /notifications/{channel_id} */
  'channels.delete': {
    type: 'mutation';
    input: {
      channel_id: number;
      /** Another of its kind, which takes over what of yours depends on it. Without one, those are switched off */
      move_to?: number;
    };
    output: Message;
  };
  /** Turn a channel on or off. POST /notifications/{channel_id}/toggle */
  'channels.toggle': {
    type: 'mutation';
    input: {
      channel_id: number;
      enabled?: boolean;
    };
    output: NotificationChannel;
  };
  /** Send a test message. POST /notifications/{channel_id}/test */
  'channels.test': {
    type: 'mutation';
    input: {
      channel_id: number;
    };
    output: ChannelTestResult;
  };
  /** Get what a channel receives. GET /notifications/{channel_id}/preferences */
  'channels.preferences': {
    type: 'query';
    input: {
      channel_id: number;
    };
    output: ChannelPreferences;
  };
  /** Choose what a channel receives. PUT /notifications/{channel_id}/preferences */
  'channels.setPreferences': {
    type: 'mutation';
    input: {
      min_severity?: ("info" | "warning" | "critical");
      muted_types?: Array<string>;
      channel_id: number;
    };
    output: ChannelPreferences;
  };
  /** Ask Helix a question. POST /chatbot */
  'chatbot.send': {
    type: 'mutation';
    input: {
      message: string;
      /** Continues that session. Without it a new one begins */
      session_id?: number | null;
    };
    output: ChatReply;
  };
  /** Ask Helix a question, and follow the answer as it is written. GET /chatbot/stream */
  'chatbot.stream': {
    type: 'subscription';
    input: {
      message: string;
      /** Continues that session. Without it a new one begins */
      session_id?: number | null;
      /** New for each question. It tells a question that is asked again from a reconnect */
      request_id?: string;
    };
    output: ChatEvent;
  };
  /** List your latest chat messages, oldest first. GET /chatbot/history */
  'chatbot.history': {
    type: 'query';
    input: {
      session_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ChatMessage>;
  };
  /** List your chat sessions, latest first. GET /chatbot/sessions */
  'chatbot.sessions': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ChatSession>;
  };
  /** Delete a chat session with its messages and proposals. DELETE /chatbot/sessions/{session_id} */
  'chatbot.deleteSession': {
    type: 'mutation';
    input: {
      session_id: number;
    };
    output: Message;
  };
  /** Carry out a proposal. POST /chatbot/proposals/{id}/confirm */
  'chatbot.confirm': {
    type: 'mutation';
    input: {
      id: number;
    };
    output: ChatConfirmation;
  };
  /** Reject a proposal. POST /chatbot/proposals/{id}/reject */
  'chatbot.reject': {
    type: 'mutation';
    input: {
      id: number;
    };
    output: ChatProposal;
  };
  /** List what looks wrong in the history. GET /data-repair/report */
  'repair.report': {
    type: 'query';
    input: {
      /** Default: all that you own */
      vehicle_id?: number;
      group_id?: number;
      problem?: ("gap" | "open" | "outlier" | "doubtful_energy");
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: RepairReport;
  };
  /** List the open drives and charges that have gone quiet. GET /data-repair/stale-sessions */
  'repair.staleSessions': {
    type: 'query';
    input: {
      /** Default: all that you own */
      vehicle_id?: number;
      group_id?: number;
      /** Least time since the last sign */
      quiet_s?: number;
    };
    output: StaleSessions;
  };
  /** Compute a range of the history again. POST /data-repair/recompute */
  'repair.recompute': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      preview?: boolean;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Recomputation;
  };
  /** Hide a drive from every list and total. DELETE /data-repair/drive/{id} */
  'repair.drive.hide': {
    type: 'mutation';
    input: {
      id: number;
      reason: string;
    };
    output: EditResult;
  };
  /** End a drive at a given time. POST /data-repair/drive/{id}/close */
  'repair.drive.close': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the record's last sign */
      ended_at?: string;
      /** Why this end was chosen. It is kept as the edit's reason. */
      rule?: string;
      /** The end that you saw: null or empty for an open record. Any other stored end gives 409. */
      expected_stored_ended_at?: string | null;
    };
    output: EditResult;
  };
  /** Show what closing a drive would do. POST /data-repair/drive/{id}/preview */
  'repair.drive.preview': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the record's last sign */
      ended_at?: string;
      /** Why this end was chosen. It is kept as the edit's reason. */
      rule?: string;
      /** The end that you saw: null or empty for an open record. Any other stored end gives 409. */
      expected_stored_ended_at?: string | null;
    };
    output: ClosePreview;
  };
  /** Split a drive in two. POST /data-repair/drive/{id}/split */
  'repair.drive.split': {
    type: 'mutation';
    input: {
      id: number;
      at: string;
      reason?: string;
    };
    output: EditResult;
  };
  /** Merge a drive with another, and with those between them. POST /data-repair/drive/{id}/merge */
  'repair.drive.merge': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the next one */
      with_id?: number;
      reason?: string;
    };
    output: EditResult;
  };
  /** Show what merging a drive would do, and what speaks against it. GET /data-repair/drive/{id}/merge/preview */
  'repair.drive.previewMerge': {
    type: 'query';
    input: {
      id: number;
      /** Default: the next one */
      with_id?: number;
    };
    output: MergePreview;
  };
  /** Correct a drive's values. PUT /data-repair/drive/{id} */
  'repair.drive.correct': {
    type: 'mutation';
    input: {
      id: number;
      reason?: string;
      started_at?: string;
      ended_at?: string;
      start_battery_level?: number | null;
      end_battery_level?: number | null;
      distance_m?: number | null;
      energy_used_wh?: number | null;
      energy_regen_wh?: number | null;
      max_speed_mps?: number | null;
    };
    output: EditResult;
  };
  /** Hide a charge from every list and total. DELETE /data-repair/charging/{id} */
  'repair.charging.hide': {
    type: 'mutation';
    input: {
      id: number;
      reason: string;
    };
    output: EditResult;
  };
  /** End a charge at a given time. POST /data-repair/charging/{id}/close */
  'repair.charging.close': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the record's last sign */
      ended_at?: string;
      /** Why this end was chosen. It is kept as the edit's reason. */
      rule?: string;
      /** The end that you saw: null or empty for an open record. Any other stored end gives 409. */
      expected_stored_ended_at?: string | null;
    };
    output: EditResult;
  };
  /** Show what closing a charge would do. POST /data-repair/charging/{id}/preview */
  'repair.charging.preview': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the record's last sign */
      ended_at?: string;
      /** Why this end was chosen. It is kept as the edit's reason. */
      rule?: string;
      /** The end that you saw: null or empty for an open record. Any other stored end gives 409. */
      expected_stored_ended_at?: string | null;
    };
    output: ClosePreview;
  };
  /** Split a charge in two. POST /data-repair/charging/{id}/split */
  'repair.charging.split': {
    type: 'mutation';
    input: {
      id: number;
      at: string;
      reason?: string;
    };
    output: EditResult;
  };
  /** Merge a charge with another, and with those between them. POST /data-repair/charging/{id}/merge */
  'repair.charging.merge': {
    type: 'mutation';
    input: {
      id: number;
      /** Default: the next one */
      with_id?: number;
      reason?: string;
    };
    output: EditResult;
  };
  /** Show what merging a charge would do, and what speaks against it. GET /data-repair/charging/{id}/merge/preview */
  'repair.charging.previewMerge': {
    type: 'query';
    input: {
      id: number;
      /** Default: the next one */
      with_id?: number;
    };
    output: MergePreview;
  };
  /** Correct a charge's values. PUT /data-repair/charging/{id} */
  'repair.charging.correct': {
    type: 'mutation';
    input: {
      id: number;
      reason?: string;
      started_at?: string;
      ended_at?: string;
      start_battery_level?: number | null;
      end_battery_level?: number | null;
      energy_added_wh?: number | null;
      energy_drawn_wh?: number | null;
      max_power_w?: number | null;
      charger_type?: ("ac" | "dc") | null;
      latitude?: number | null;
      longitude?: number | null;
    };
    output: EditResult;
  };
  /** Turn a gap into a drive. POST /data-repair/gap/{id}/to-drive */
  'repair.gapToDrive': {
    type: 'mutation';
    input: {
      id: number;
      started_at?: string;
      ended_at?: string;
      reason?: string;
    };
    output: EditResult;
  };
  /** List edits, newest first. GET /data-repair/edits */
  'repair.edits': {
    type: 'query';
    input: {
      /** Default: all that you own */
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<TimelineEdit>;
  };
  /** Undo an edit. POST /data-repair/edits/{edit_id}/undo */
  'repair.undo': {
    type: 'mutation';
    input: {
      edit_id: number;
    };
    output: EditResult;
  };
  /** Decode dead letters again. POST /data-repair/dead-letters/replay */
  'repair.replayDeadLetters': {
    type: 'mutation';
    input: {
      ids: Array<number>;
      /** In place of each letter's time */
      ts?: string;
      /** In place of each letter's VIN */
      vin?: string;
      /** In place of the payload, for a single letter */
      payload?: string;
    };
    output: ReplayResult;
  };
  /** Delete dead letters. POST /data-repair/dead-letters/discard */
  'repair.discardDeadLetters': {
    type: 'mutation';
    input: {
      ids: Array<number>;
    };
    output: DiscardResult;
  };
  /** Import a file from another logger or from Voltrail. POST /export/jobs/import */
  'imports.upload': {
    type: 'mutation';
    input: {
      /** The zone of times that carry none: TeslaFi's, TeslaLogger's and those of Tessie's lists */
      timezone?: string;
      /** For dates that read both ways */
      date_order?: ("dmy" | "mdy");
      /** The car of rows that name none, such as Tessie's */
      vin?: string;
      /** Of costs and prices that name none. Default: your setting */
      currency?: string;
      /** First undo the imports that read the same rows in another time zone */
      replace?: boolean;
      /** Read and report, and change nothing */
      dry_run?: boolean;
      /** The file's name. A VIN in it names the car of a Tessie export */
      name?: string;
    };
    output: Import;
  };
  /** Import from TeslaMate's live database. POST /imports/teslamate */
  'imports.teslamate': {
    type: 'mutation';
    input: {
      /** The zone of times that carry none: TeslaFi's, TeslaLogger's and those of Tessie's lists */
      timezone?: string;
      /** For dates that read both ways */
      date_order?: ("dmy" | "mdy");
      /** The car of rows that name none, such as Tessie's */
      vin?: string;
      /** Of costs and prices that name none. Default: your setting */
      currency?: string;
      /** First undo the imports that read the same rows in another time zone */
      replace?: boolean;
      /** Read and report, and change nothing */
      dry_run?: boolean;
      /** postgres://USER:PASSWORD@HOST:PORT/DATABASE */
      url: string;
    };
    output: Import;
  };
  /** List your imports, newest first. GET /imports */
  'imports.list': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<Import>;
  };
  /** Get an import, with its progress and reconciliation. GET /imports/{import_id} */
  'imports.get': {
    type: 'query';
    input: {
      import_id: number;
    };
    output: Import;
  };
  /** List the rows that an import refused, with the reasons. GET /imports/{import_id}/refusals */
  'imports.refusals': {
    type: 'query';
    input: {
      import_id: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<ImportRefusal>;
  };
  /** Run a dry run for real, or a failed import again. POST /imports/{import_id}/start */
  'imports.start': {
    type: 'mutation';
    input: {
      /** The zone of times that carry none: TeslaFi's, TeslaLogger's and those of Tessie's lists */
      timezone?: string;
      /** For dates that read both ways */
      date_order?: ("dmy" | "mdy");
      /** The car of rows that name none, such as Tessie's */
      vin?: string;
      /** Of costs and prices that name none. Default: your setting */
      currency?: string;
      /** First undo the imports that read the same rows in another time zone */
      replace?: boolean;
      /** Read and report, and change nothing */
      dry_run?: boolean;
      import_id: number;
    };
    output: Import;
  };
  /** Undo an import. POST /imports/{import_id}/undo */
  'imports.undo': {
    type: 'mutation';
    input: {
      import_id: number;
    };
    output: Import;
  };
  /** Back up now. POST /backup/quick */
  'backups.quick': {
    type: 'mutation';
    input: Record<string, never>;
    output: BackupRun;
  };
  /** List backup runs, newest first. GET /backup/runs */
  'backups.list': {
    type: 'query';
    input: {
      config_id?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<BackupRun>;
  };
  /** Get a backup run. GET /backup/runs/{run_id} */
  'backups.get': {
    type: 'query';
    input: {
      run_id: number;
    };
    output: BackupRun;
  };
  /** List a backup's tables and versions. GET /backup/runs/{run_id}/preview */
  'backups.preview': {
    type: 'query';
    input: {
      run_id: number;
    };
    output: BackupPreview;
  };
  /** Download a backup. GET /backup/runs/{run_id}/download */
  'backups.download': {
    type: 'query';
    input: {
      run_id: number;
    };
    output: FileInfo;
  };
  /** Read all of a backup and check it. POST /backup/runs/{run_id}/verify */
  'backups.verify': {
    type: 'mutation';
    input: {
      run_id: number;
    };
    output: BackupVerdict;
  };
  /** Delete a run and its backup. DELETE /backup/runs/{run_id} */
  'backups.delete': {
    type: 'mutation';
    input: {
      run_id: number;
    };
    output: Message;
  };
  /** Upload a backup. POST /backup/upload */
  'backups.upload': {
    type: 'mutation';
    input: Record<string, never>;
    output: BackupRun;
  };
  /** Replace all data with a backup. POST /backup/runs/{run_id}/restore */
  'backups.restore': {
    type: 'mutation';
    input: {
      run_id: number;
      /** Needed when the install holds data */
      force?: boolean;
    };
    output: RestoreResult;
  };
  /** List backup schedules. GET /backup/configs */
  'backupConfigs.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<BackupConfig>;
  };
  /** Create a backup schedule. POST /backup/configs */
  'backupConfigs.create': {
    type: 'mutation';
    input: {
      name: string;
      /** Five fields, in your time zone */
      schedule: string;
      /** The newest good backup is kept beyond this */
      retention_days?: number;
      storage_type?: ("local" | "s3");
      enabled?: boolean;
    };
    output: BackupConfig;
  };
  /** Get a backup schedule. GET /backup/configs/{config_id} */
  'backupConfigs.get': {
    type: 'query';
    input: {
      config_id: number;
    };
    output: BackupConfig;
  };
  /** Change a backup schedule. PUT /backup/configs/{config_id} */
  'backupConfigs.update': {
    type: 'mutation';
    input: {
      name?: string;
      /** Five fields, in your time zone */
      schedule?: string;
      /** The newest good backup is kept beyond this */
      retention_days?: number;
      storage_type?: ("local" | "s3");
      enabled?: boolean;
      config_id: number;
    };
    output: BackupConfig;
  };
  /** Delete a backup schedule. DELETE /backup/configs/{config_id} */
  'backupConfigs.delete': {
    type: 'mutation';
    input: {
      config_id: number;
    };
    output: Message;
  };
  /** Run a backup schedule now. POST /backup/configs/{config_id}/trigger */
  'backupConfigs.trigger': {
    type: 'mutation';
    input: {
      config_id: number;
    };
    output: BackupRun;
  };
  /** Have the model summarise a drive. POST /ai/summaries/drive/{drive_id} */
  'summaries.drive': {
    type: 'mutation';
    input: {
      drive_id: number;
    };
    output: AiSummary;
  };
  /** Have the model summarise a charge. POST /ai/summaries/charge/{session_id} */
  'summaries.charge': {
    type: 'mutation';
    input: {
      session_id: number;
    };
    output: AiSummary;
  };
  /** Have the model summarise a month, beside the month before. POST /ai/summaries/month */
  'summaries.month': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** In your time zone; by default this one */
      month?: string;
    };
    output: AiSummary;
  };
  /** Turn a sentence into a draft alert rule or automation. POST /ai/rules/draft */
  'aiRules.draft': {
    type: 'mutation';
    input: {
      text: string;
      /** Without it, the model chooses */
      kind?: ("alert_rule" | "automation");
      vehicle_id?: number;
    };
    output: AiDraft;
  };
  /** Ask the model provider whether it is up and has the model. GET /ai/provider/health */
  'ai.health': {
    type: 'query';
    input: Record<string, never>;
    output: AiProviderHealth;
  };
  /** List your passkeys. GET /auth/passkeys */
  'passkeys.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<Passkey>;
  };
  /** Begin to add a passkey. POST /auth/passkeys/options */
  'passkeys.beginAdding': {
    type: 'mutation';
    input: Record<string, never>;
    output: PasskeyChallenge;
  };
  /** Add a passkey. POST /auth/passkeys */
  'passkeys.add': {
    type: 'mutation';
    input: {
      name?: string;
      /** The browser's answer, as `PublicKeyCredential.toJSON()` gives it */
      credential: unknown;
    };
    output: Passkey;
  };
  /** Rename a passkey. PATCH /auth/passkeys/{passkey_id} */
  'passkeys.rename': {
    type: 'mutation';
    input: {
      passkey_id: number;
      name: string;
    };
    output: Passkey;
  };
  /** Remove a passkey. DELETE /auth/passkeys/{passkey_id} */
  'passkeys.remove': {
    type: 'mutation';
    input: {
      passkey_id: number;
    };
    output: Message;
  };
  /** Begin to sign in by passkey. POST /auth/passkeys/sign-in/options */
  'passkeys.beginSignIn': {
    type: 'mutation';
    input: Record<string, never>;
    output: PasskeyChallenge;
  };
  /** Sign in by passkey. POST /auth/passkeys/sign-in */
  'passkeys.signIn': {
    type: 'mutation';
    input: {
      /** The browser's answer, as `PublicKeyCredential.toJSON()` gives it */
      credential: unknown;
    };
    output: SignedIn;
  };
  /** Begin to sign in through the provider. POST /auth/oidc/sign-in */
  'oidc.beginSignIn': {
    type: 'mutation';
    input: {
      /** From the link */
      token?: string;
      /** Only for an invitation that names nobody */
      subject?: string;
    };
    output: OidcDeparture;
  };
  /** Begin to link an account at the provider. POST /auth/oidc/link */
  'oidc.beginLink': {
    type: 'mutation';
    input: Record<string, never>;
    output: OidcDeparture;
  };
  /** Sign in, or link an account, through the provider. GET /auth/oidc/callback */
  'oidc.callback': {
    type: 'mutation';
    input: {
      code?: string;
      state?: string;
      iss?: string;
      error?: string;
    };
    output: Message;
  };
  /** List your linked accounts. GET /auth/oidc/identities */
  'oidc.identities': {
    type: 'query';
    input: Record<string, never>;
    output: Array<OidcIdentity>;
  };
  /** Unlink an account at the provider. DELETE /auth/oidc/identities/{oidc_identity_id} */
  'oidc.unlink': {
    type: 'mutation';
    input: {
      oidc_identity_id: number;
    };
    output: Message;
  };
  /** Get the sign-in provider. GET /auth/oidc/provider */
  'oidc.provider': {
    type: 'query';
    input: Record<string, never>;
    output: OidcProvider;
  };
  /** Set the sign-in provider. PUT /auth/oidc/provider */
  'oidc.setProvider': {
    type: 'mutation';
    input: {
      issuer: string;
      client_id: string;
      /** Without it, the stored one stays while the issuer and client do. Empty for a public client */
      client_secret?: string;
      /** For the button */
      name?: string;
    };
    output: OidcProvider;
  };
  /** Remove the sign-in provider. DELETE /auth/oidc/provider */
  'oidc.removeProvider': {
    type: 'mutation';
    input: Record<string, never>;
    output: Message;
  };
  /** Show the domain and the state of its HTTPS. GET /https */
  'https.status': {
    type: 'query';
    input: Record<string, never>;
    output: HttpsStatus;
  };
  /** Set the domain, and who serves its HTTPS. PUT /https */
  'https.configure': {
    type: 'mutation';
    input: {
      domain: string;
      /** False leaves HTTPS to your own proxy or tunnel */
      built_in?: boolean;
      /** The authority's. Needed to turn built-in HTTPS on */
      agree_to_terms?: boolean;
      /** Given to the authority. Null removes it */
      email?: string | null;
      /** The local port that public port 80 leads to */
      http_port?: number;
      /** The local port that public port 443 leads to */
      https_port?: number;
    };
    output: HttpsStatus;
  };
  /** Try again to open the ports and get the certificate. POST /https/retry */
  'https.retry': {
    type: 'mutation';
    input: Record<string, never>;
    output: HttpsStatus;
  };
  /** Link your account through Teslemetry or Tessie. POST /auth/relay */
  'relay.link': {
    type: 'mutation';
    input: {
      relay: ("teslemetry" | "tessie");
      token: string;
    };
    output: LinkStatus;
  };
  /** List the sources that a price feed can use. GET /price-sources */
  'priceFeeds.sources': {
    type: 'query';
    input: Record<string, never>;
    output: Array<PriceSource>;
  };
  /** List your price feeds. GET /price-feeds */
  'priceFeeds.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<PriceFeed>;
  };
  /** Create a price feed. POST /price-feeds */
  'priceFeeds.create': {
    type: 'mutation';
    input: {
      name: string;
      source: ("energy_charts" | "nord_pool" | "octopus" | "tibber" | "amber" | "push");
      currency: string;
      /** One of the source's `areas` */
      area?: string | null;
      /** Octopus's product code, such as `AGILE-24-10-01` */
      product?: string | null;
      /** The id of Tibber's home or Amber's site. Null is the account's only one */
      site?: string | null;
      /** For a source that needs one. It is never shown again */
      token?: string | null;
      /** Added to the market price before tax, where none of `surcharges` applies */
      surcharge_per_kwh?: number;
      /** The first that applies, in the owner's time zone, sets the surcharge */
      surcharges?: Array<({
        cost_per_kwh: number;
        /** HH:MM, inclusive; 00:00 if absent */
        start_time?: string | null;
        /** HH:MM, exclusive; before `start_time`, it is on the next day */
        end_time?: string | null;
        /** 1 is Monday */
        weekdays?: Array<number> | null;
        /** The first day */
        valid_from?: string | null;
        /** The last day */
        valid_to?: string | null;
      })> | null;
      /** 0.19 is 19 % */
      tax_rate?: number;
    };
    output: PriceFeed;
  };
  /** Get a price feed. GET /price-feeds/{price_feed_id} */
  'priceFeeds.get': {
    type: 'query';
    input: {
      price_feed_id: number;
    };
    output: PriceFeed;
  };
  /** Change a price feed. PATCH /price-feeds/{price_feed_id} */
  'priceFeeds.update': {
    type: 'mutation';
    input: {
      name?: string;
      source?: ("energy_charts" | "nord_pool" | "octopus" | "tibber" | "amber" | "push");
      currency?: string;
      /** One of the source's `areas` */
      area?: string | null;
      /** Octopus's product code, such as `AGILE-24-10-01` */
      product?: string | null;
      /** The id of Tibber's home or Amber's site. Null is the account's only one */
      site?: string | null;
      /** For a source that needs one. It is never shown again */
      token?: string | null;
      /** Added to the market price before tax, where none of `surcharges` applies */
      surcharge_per_kwh?: number;
      /** The first that applies, in the owner's time zone, sets the surcharge */
      surcharges?: Array<({
        cost_per_kwh: number;
        /** HH:MM, inclusive; 00:00 if absent */
        start_time?: string | null;
        /** HH:MM, exclusive; before `start_time`, it is on the next day */
        end_time?: string | null;
        /** 1 is Monday */
        weekdays?: Array<number> | null;
        /** The first day */
        valid_from?: string | null;
        /** The last day */
        valid_to?: string | null;
      })> | null;
      /** 0.19 is 19 % */
      tax_rate?: number;
      price_feed_id: number;
    };
    output: PriceFeed;
  };
  /** Delete a price feed, with its prices. DELETE /price-feeds/{price_feed_id} */
  'priceFeeds.delete': {
    type: 'mutation';
    input: {
      price_feed_id: number;
    };
    output: Message;
  };
  /** List a feed's prices, oldest first. GET /price-feeds/{price_feed_id}/prices */
  'priceFeeds.prices': {
    type: 'query';
    input: {
      price_feed_id: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<FeedPrice>;
  };
  /** Add prices to a feed. PUT /price-feeds/{price_feed_id}/prices */
  'priceFeeds.putPrices': {
    type: 'mutation';
    input: {
      price_feed_id: number;
      prices: Array<({
        start: string;
        /** Exclusive */
        end: string;
        price_per_kwh: number;
      })>;
    };
    output: PriceFeed;
  };
  /** Ask a feed's source again. POST /price-feeds/{price_feed_id}/refresh */
  'priceFeeds.refresh': {
    type: 'mutation';
    input: {
      price_feed_id: number;
    };
    output: PriceFeed;
  };
  /** Get the statistics of a week, month or year. GET /statistics */
  'statistics.get': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      by?: ("week" | "month" | "year");
      /** Any day of the week, month or year. By default today */
      date?: string;
      /** By default the user's */
      timezone?: string;
    };
    output: Statistics;
  };
  /** Get one signal as steps, for a chart. GET /vehicles/{vehicle_id}/signal-series/{field} */
  'signalSeries.get': {
    type: 'query';
    input: {
      vehicle_id: number;
      field: string;
      /** The most steps to give */
      points?: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: SignalSeries;
  };
  /** List what of yours depends on a geofence, channel, rule, group or vehicle. GET /dependants */
  'dependants.list': {
    type: 'query';
    input: {
      geofence_id?: number;
      channel_id?: number;
      rule_id?: number;
      group_id?: number;
      vehicle_id?: number;
    };
    output: Array<Dependant>;
  };
  /** Send a command to a group or a list of vehicles. POST /command-jobs */
  'commandJobs.create': {
    type: 'mutation';
    input: {
      group_id?: number;
      /** In place of `group_id`: ids or VINs */
      vehicle_ids?: Array<number | string>;
      /** A name from `GET /commands` */
      command: string;
      params?: {
        [key: string]: unknown;
      } | null;
      /** Wake each sleeping car and wait for it first */
      wake?: boolean;
      /** Check and estimate, and send nothing */
      dry_run?: boolean;
      /** In place of the `Idempotency-Key` header */
      idempotency_key?: string;
    };
    output: CommandJobReceipt;
  };
  /** List your command jobs, newest first. GET /command-jobs */
  'commandJobs.list': {
    type: 'query';
    input: {
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<CommandJob>;
  };
  /** Get a command job. GET /command-jobs/{job_id} */
  'commandJobs.get': {
    type: 'query';
    input: {
      job_id: number;
    };
    output: CommandJob;
  };
  /** List a command job's result for each vehicle. GET /command-jobs/{job_id}/results */
  'commandJobs.results': {
    type: 'query';
    input: {
      job_id: number;
      status?: ("pending" | "sending" | "succeeded" | "failed" | "unknown" | "expired" | "suspended" | "capped" | "cancelled");
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
    };
    output: Array<CommandJobResult>;
  };
  /** Cancel what a command job has not yet sent. POST /command-jobs/{job_id}/cancel */
  'commandJobs.cancel': {
    type: 'mutation';
    input: {
      job_id: number;
    };
    output: CommandJob;
  };
  /** List your charge plans. GET /charge-plans */
  'chargePlans.list': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
    };
    output: Array<ChargePlan>;
  };
  /** List the stays on the cable under your charge plans, newest first. GET /charge-plans/runs */
  'chargePlans.runs': {
    type: 'query';
    input: {
      charge_plan_id?: number;
      vehicle_id?: number;
      group_id?: number;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<ChargePlanRun>;
  };
  /** Plan the charging of a car at a place. POST /charge-plans */
  'chargePlans.create': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      geofence_id: number;
      enabled?: boolean;
      /** The battery level to reach, in percent */
      target_level: number;
      /** Under this level, in percent, it charges at once at any price */
      min_level?: number;
      /** As HH:MM, in the owner's time zone */
      ready_by: string;
      /** The days of `ready_by`. 1 is Monday, and null is every day */
      weekdays?: Array<number> | null;
      /** It aims to finish this long before `ready_by`. By default, 15 minutes */
      margin_s?: number;
      /** Outside the planned hours, follow the place's solar surplus */
      solar?: boolean;
    };
    output: ChargePlan;
  };
  /** Get a charge plan. GET /charge-plans/{charge_plan_id} */
  'chargePlans.get': {
    type: 'query';
    input: {
      charge_plan_id: number;
    };
    output: ChargePlan;
  };
  /** Change a charge plan, or turn it on or off. PATCH /charge-plans/{charge_plan_id} */
  'chargePlans.update': {
    type: 'mutation';
    input: {
      geofence_id?: number;
      enabled?: boolean;
      /** The battery level to reach, in percent */
      target_level?: number;
      /** Under this level, in percent, it charges at once at any price */
      min_level?: number;
      /** As HH:MM, in the owner's time zone */
      ready_by?: string;
      /** The days of `ready_by`. 1 is Monday, and null is every day */
      weekdays?: Array<number> | null;
      /** It aims to finish this long before `ready_by`. By default, 15 minutes */
      margin_s?: number;
      /** Outside the planned hours, follow the place's solar surplus */
      solar?: boolean;
      charge_plan_id: number;
    };
    output: ChargePlan;
  };
  /** Delete a charge plan. DELETE /charge-plans/{charge_plan_id} */
  'chargePlans.delete': {
    type: 'mutation';
    input: {
      charge_plan_id: number;
    };
    output: Message;
  };
  /** Show what a charge plan is doing, and will do next. GET /charge-plans/{charge_plan_id}/status */
  'chargePlans.status': {
    type: 'query';
    input: {
      charge_plan_id: number;
    };
    output: ChargePlanStatus;
  };
  /** Charge now, or go back to the plan. POST /charge-plans/{charge_plan_id}/override */
  'chargePlans.override': {
    type: 'mutation';
    input: {
      charge_plan_id: number;
      mode: ("now" | "plan");
    };
    output: ChargePlanStatus;
  };
  /** Price past charges under another tariff or feed. POST /charge-plans/what-if */
  'chargeWhatIf.compare': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** Only charges within this geofence */
      geofence_id?: number;
      /** The feed to try. Give this or `pricing` */
      price_feed_id?: number;
      pricing?: ({
        /** Where no tariff applies */
        cost_per_kwh?: number | null;
        tariffs?: Array<({
          cost_per_kwh: number;
          /** HH:MM, inclusive; 00:00 if absent */
          start_time?: string | null;
          /** HH:MM, exclusive; before `start_time`, it is on the next day */
          end_time?: string | null;
          /** 1 is Monday */
          weekdays?: Array<number> | null;
          /** The first day */
          valid_from?: string | null;
          /** The last day */
          valid_to?: string | null;
        })> | null;
        /** If absent, that of the last priced charge, or else the owner's */
        currency?: string | null;
      });
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: WhatIf;
  };
  /** Find the cheapest hours for a charge. POST /charge-plans/preview */
  'chargePlanning.preview': {
    type: 'query';
    input: {
      /** The place whose prices count */
      geofence_id: number;
      /** Use the level, power, losses and taper that this car has shown there */
      vehicle_id?: number;
      /** At the wall. Needed without `vehicle_id` */
      energy_wh?: number;
      /** At the wall. Needed without `vehicle_id` */
      power_w?: number;
      /** Percent, in place of `energy_wh`. If both are absent, the car's charge limit */
      target_level?: number;
      /** The earliest start; now if absent */
      from?: string;
      /** At most 8 days after `from` */
      ready_by: string;
      /** Aim to end this long before `ready_by` */
      margin_s?: number;
      /** For each window after the first; your setting `charge_window_fee` if absent */
      window_fee?: number;
    };
    output: ChargePreview;
  };
  /** Get what planned charging saved, by currency. GET /charge-plans/savings */
  'chargePlanning.savings': {
    type: 'query';
    input: {
      vehicle_id?: number;
      group_id?: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<ChargeSavings>;
  };
  /** Get the newest reading of a place's grid meter. GET /geofences/{geofence_id}/solar */
  'solar.get': {
    type: 'query';
    input: {
      geofence_id: number;
    };
    output: SolarMeter;
  };
  /** Report the power that a place exports. PUT /geofences/{geofence_id}/solar */
  'solar.report': {
    type: 'mutation';
    input: {
      geofence_id: number;
      /** What the house feeds into the grid. Negative while it draws from the grid. */
      export_power_w: number;
    };
    output: SolarMeter;
  };
  /** List a vehicle's services, newest first. GET /vehicles/{vehicle_id}/services */
  'services.list': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: Array<ServiceRecord>;
  };
  /** Total the cost of a vehicle's services. GET /vehicles/{vehicle_id}/service-costs */
  'services.costs': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
    };
    output: ServiceCosts;
  };
  /** Log a service. POST /vehicles/{vehicle_id}/services */
  'services.create': {
    type: 'mutation';
    input: {
      title: string;
      /** By default, today */
      done_on?: string;
      /** By default, the car's on that day, if it is known */
      odometer_m?: number | null;
      cost?: number | null;
      /** By default, the owner's */
      currency?: string | null;
      notes?: string | null;
      vehicle_id: number;
      reminder_id?: number;
    };
    output: ServiceRecord;
  };
  /** Change a service. PATCH /services/{service_id} */
  'services.update': {
    type: 'mutation';
    input: {
      title?: string;
      /** By default, today */
      done_on?: string;
      /** By default, the car's on that day, if it is known */
      odometer_m?: number | null;
      cost?: number | null;
      /** By default, the owner's */
      currency?: string | null;
      notes?: string | null;
      service_id: number;
    };
    output: ServiceRecord;
  };
  /** Delete a service, leaving its reminder as it is. DELETE /services/{service_id} */
  'services.delete': {
    type: 'mutation';
    input: {
      service_id: number;
    };
    output: Message;
  };
  /** List a vehicle's reminders, the most urgent first. GET /vehicles/{vehicle_id}/reminders */
  'reminders.list': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Array<Reminder>;
  };
  /** Get a reminder. GET /reminders/{reminder_id} */
  'reminders.get': {
    type: 'query';
    input: {
      reminder_id: number;
    };
    output: Reminder;
  };
  /** Add a reminder by date or distance. POST /vehicles/{vehicle_id}/reminders */
  'reminders.create': {
    type: 'mutation';
    input: {
      title: string;
      /** By default, `every_months` from today */
      due_on?: string | null;
      /** By default, `every_m` from the present odometer */
      due_odometer_m?: number | null;
      every_months?: number | null;
      every_m?: number | null;
      /** Tell the owner so many days ahead */
      notice_days?: number | null;
      /** Tell the owner so far ahead */
      notice_m?: number | null;
      vehicle_id: number;
    };
    output: Reminder;
  };
  /** Change a reminder. PATCH /reminders/{reminder_id} */
  'reminders.update': {
    type: 'mutation';
    input: {
      title?: string;
      /** By default, `every_months` from today */
      due_on?: string | null;
      /** By default, `every_m` from the present odometer */
      due_odometer_m?: number | null;
      every_months?: number | null;
      every_m?: number | null;
      /** Tell the owner so many days ahead */
      notice_days?: number | null;
      /** Tell the owner so far ahead */
      notice_m?: number | null;
      reminder_id: number;
    };
    output: Reminder;
  };
  /** Delete a reminder, keeping its services. DELETE /reminders/{reminder_id} */
  'reminders.delete': {
    type: 'mutation';
    input: {
      reminder_id: number;
    };
    output: Message;
  };
  /** List a vehicle's sets of tyres, with distance and consumption. GET /vehicles/{vehicle_id}/tire-sets */
  'tireSets.list': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Array<TireSet>;
  };
  /** Add a set of tyres. POST /vehicles/{vehicle_id}/tire-sets */
  'tireSets.create': {
    type: 'mutation';
    input: {
      name: string;
      notes?: string | null;
      vehicle_id: number;
      /** When it was put on, if it has been */
      mounted_at?: string;
    };
    output: TireSet;
  };
  /** Rename a set of tyres, or change its notes. PATCH /tire-sets/{tire_set_id} */
  'tireSets.update': {
    type: 'mutation';
    input: {
      name?: string;
      notes?: string | null;
      tire_set_id: number;
    };
    output: TireSet;
  };
  /** Delete a set of tyres with its mountings. DELETE /tire-sets/{tire_set_id} */
  'tireSets.delete': {
    type: 'mutation';
    input: {
      tire_set_id: number;
    };
    output: Message;
  };
  /** Note that a set of tyres was put on. POST /tire-sets/{tire_set_id}/mountings */
  'tireSets.mount': {
    type: 'mutation';
    input: {
      tire_set_id: number;
      /** By default, now */
      mounted_at?: string;
      /** By default, when the next set was put on */
      removed_at?: string;
    };
    output: TireSet;
  };
  /** Delete a mounting that did not happen. DELETE /tire-mountings/{mounting_id} */
  'tireSets.deleteMounting': {
    type: 'mutation';
    input: {
      mounting_id: number;
    };
    output: Message;
  };
  /** Get a vehicle's lease with its forecast, or null. GET /vehicles/{vehicle_id}/lease */
  'lease.get': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Lease | null;
  };
  /** Set a vehicle's lease. PUT /vehicles/{vehicle_id}/lease */
  'lease.set': {
    type: 'mutation';
    input: {
      starts_on: string;
      /** The last day */
      ends_on: string;
      /** For the whole lease */
      allowance_m: number;
      /** By default, from the history, if it reaches back so far */
      start_odometer_m?: number | null;
      excess_price_per_km?: number | null;
      /** By default, the owner's */
      currency?: string | null;
      vehicle_id: number;
    };
    output: Lease;
  };
  /** Change a vehicle's lease. PATCH /vehicles/{vehicle_id}/lease */
  'lease.update': {
    type: 'mutation';
    input: {
      starts_on?: string;
      /** The last day */
      ends_on?: string;
      /** For the whole lease */
      allowance_m?: number;
      /** By default, from the history, if it reaches back so far */
      start_odometer_m?: number | null;
      excess_price_per_km?: number | null;
      /** By default, the owner's */
      currency?: string | null;
      vehicle_id: number;
    };
    output: Lease;
  };
  /** Delete a vehicle's lease. DELETE /vehicles/{vehicle_id}/lease */
  'lease.delete': {
    type: 'mutation';
    input: {
      vehicle_id: number;
    };
    output: Message;
  };
  /** List the rules that mark a vehicle's drives, in their order. GET /vehicles/{vehicle_id}/drive-rules */
  'driveRules.list': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: Array<DriveRule>;
  };
  /** Add a rule that fills in purpose and driver. POST /vehicles/{vehicle_id}/drive-rules */
  'driveRules.create': {
    type: 'mutation';
    input: {
      name: string;
      enabled?: boolean;
      /** Its place among the vehicle's rules. By default, the last */
      position?: number;
      /** Null is anywhere, but does not replace a deleted place */
      start_geofence_id?: number | null;
      /** Null is anywhere, but does not replace a deleted place */
      end_geofence_id?: number | null;
      /** Of the start. 1 is Monday */
      weekdays?: Array<number> | null;
      /** The earliest start, as HH:MM in the owner's zone */
      start_time?: string | null;
      /** It starts before this. Before `start_time`, the hours span midnight */
      end_time?: string | null;
      purpose?: ("business" | "private" | "commute") | null;
      driver?: string | null;
      vehicle_id: number;
    };
    output: DriveRule;
  };
  /** Change or move a rule for drives. PATCH /drive-rules/{drive_rule_id} */
  'driveRules.update': {
    type: 'mutation';
    input: {
      name?: string;
      enabled?: boolean;
      /** Its place among the vehicle's rules. By default, the last */
      position?: number;
      /** Null is anywhere, but does not replace a deleted place */
      start_geofence_id?: number | null;
      /** Null is anywhere, but does not replace a deleted place */
      end_geofence_id?: number | null;
      /** Of the start. 1 is Monday */
      weekdays?: Array<number> | null;
      /** The earliest start, as HH:MM in the owner's zone */
      start_time?: string | null;
      /** It starts before this. Before `start_time`, the hours span midnight */
      end_time?: string | null;
      purpose?: ("business" | "private" | "commute") | null;
      driver?: string | null;
      drive_rule_id: number;
    };
    output: DriveRule;
  };
  /** Delete a rule for drives, keeping what it filled in. DELETE /drive-rules/{drive_rule_id} */
  'driveRules.delete': {
    type: 'mutation';
    input: {
      drive_rule_id: number;
    };
    output: Message;
  };
  /** Show what the rules would fill in on past drives. GET /vehicles/{vehicle_id}/drive-rules/preview */
  'driveRules.preview': {
    type: 'query';
    input: {
      vehicle_id: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: DriveMarking;
  };
  /** Apply the rules to past drives. POST /vehicles/{vehicle_id}/drive-rules/apply */
  'driveRules.apply': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: DriveMarking;
  };
  /** Get a battery report for a buyer. GET /vehicles/{vehicle_id}/battery/report */
  'buyerReport.get': {
    type: 'query';
    input: {
      vehicle_id: number;
    };
    output: BuyerReport;
  };
  /** List what has changed, oldest first. GET /changes */
  'changes.list': {
    type: 'query';
    input: {
      /** A cursor, or `now` for only what changes from now on */
      after?: string;
      limit?: number;
      /** Without it, all but `state` */
      types?: Array<("vehicle" | "drive" | "charge" | "gap" | "state" | "trip" | "alert" | "geofence")>;
      vehicle_id?: number;
      group_id?: number;
    };
    output: ChangePage;
  };
  /** Follow what changes, as it happens. GET /changes/stream */
  'changes.stream': {
    type: 'subscription';
    input: {
      /** The id or cursor of the last event that you got, or `now`. `Last-Event-ID` overrides it */
      after?: string;
      /** Without it, all but `state` */
      types?: Array<("vehicle" | "drive" | "charge" | "gap" | "state" | "trip" | "alert" | "geofence")>;
      vehicle_id?: number;
      group_id?: number;
    };
    output: RecordChange;
  };
  /** List your webhook endpoints. GET /webhooks */
  'webhooks.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<WebhookEndpoint>;
  };
  /** Create a webhook endpoint. POST /webhooks */
  'webhooks.create': {
    type: 'mutation';
    input: {
      url: string;
      name?: string | null;
      /** Null is every type but those of `state` */
      event_types?: Array<("vehicle.updated" | "vehicle.deleted" | "drive.updated" | "drive.deleted" | "charge.updated" | "charge.deleted" | "gap.updated" | "gap.deleted" | "state.updated" | "state.deleted" | "trip.updated" | "trip.deleted" | "alert.updated" | "alert.deleted" | "geofence.updated" | "geofence.deleted")> | null;
      /** Null is all of yours, later ones too */
      vehicle_ids?: Array<number> | null;
      /** Start with every existing record, and do so again after a reset */
      send_existing?: boolean;
      enabled?: boolean;
    };
    output: WebhookEndpointWithSecret;
  };
  /** Get a webhook endpoint. GET /webhooks/{webhook_id} */
  'webhooks.get': {
    type: 'query';
    input: {
      webhook_id: number;
    };
    output: WebhookEndpoint;
  };
  /** Change a webhook endpoint. PATCH /webhooks/{webhook_id} */
  'webhooks.update': {
    type: 'mutation';
    input: {
      url?: string;
      name?: string | null;
      /** Null is every type but those of `state` */
      event_types?: Array<("vehicle.updated" | "vehicle.deleted" | "drive.updated" | "drive.deleted" | "charge.updated" | "charge.deleted" | "gap.updated" | "gap.deleted" | "state.updated" | "state.deleted" | "trip.updated" | "trip.deleted" | "alert.updated" | "alert.deleted" | "geofence.updated" | "geofence.deleted")> | null;
      /** Null is all of yours, later ones too */
      vehicle_ids?: Array<number> | null;
      /** Start with every existing record, and do so again after a reset */
      send_existing?: boolean;
      enabled?: boolean;
      webhook_id: number;
    };
    output: WebhookEndpoint;
  };
  /** Delete a webhook endpoint, with its deliveries. DELETE /webhooks/{webhook_id} */
  'webhooks.delete': {
    type: 'mutation';
    input: {
      webhook_id: number;
    };
    output: Message;
  };
  /** Send a test event. POST /webhooks/{webhook_id}/test */
  'webhooks.test': {
    type: 'mutation';
    input: {
      webhook_id: number;
    };
    output: WebhookDelivery;
  };
  /** Replace an endpoint's signing secret. POST /webhooks/{webhook_id}/rotate-secret */
  'webhooks.rotateSecret': {
    type: 'mutation';
    input: {
      webhook_id: number;
      /** How long the previous secret signs too */
      overlap_s?: number;
    };
    output: WebhookEndpointWithSecret;
  };
  /** List an endpoint's deliveries, newest first. GET /webhooks/{webhook_id}/deliveries */
  'webhooks.deliveries': {
    type: 'query';
    input: {
      webhook_id: number;
      status?: ("pending" | "sent" | "failed" | "cancelled");
      type?: ("vehicle.updated" | "vehicle.deleted" | "drive.updated" | "drive.deleted" | "charge.updated" | "charge.deleted" | "gap.updated" | "gap.deleted" | "state.updated" | "state.deleted" | "trip.updated" | "trip.deleted" | "alert.updated" | "alert.deleted" | "geofence.updated" | "geofence.deleted" | "webhook.test" | "webhook.reset");
      /** Earliest time, inclusive */
      from?: string;
      /** Latest time, exclusive */
      to?: string;
      limit?: number;
      offset?: number;
      /** Go on after this cursor, which the previous page gave. Keep the other inputs as they were */
      after?: string;
      /** First day, inclusive */
      start_date?: string;
      /** Last day, inclusive */
      end_date?: string;
      /** The first day in your time zone, or the earliest time */
      start?: string;
      /** The last day, inclusive, or the latest time, exclusive */
      end?: string;
      /** Where days begin. By default the user's setting */
      timezone?: string;
    };
    output: Array<WebhookDelivery>;
  };
  /** Get a delivery. GET /webhooks/{webhook_id}/deliveries/{delivery_id} */
  'webhooks.delivery': {
    type: 'query';
    input: {
      webhook_id: number;
      delivery_id: number;
    };
    output: WebhookDelivery;
  };
  /** Send an event again. POST /webhooks/{webhook_id}/deliveries/{delivery_id}/resend */
  'webhooks.resend': {
    type: 'mutation';
    input: {
      webhook_id: number;
      delivery_id: number;
    };
    output: WebhookDelivery;
  };
  /** Get the state of Home Assistant's controls. GET /integrations/home-assistant */
  'homeAssistant.get': {
    type: 'query';
    input: Record<string, never>;
    output: HomeAssistant;
  };
  /** Turn Home Assistant's controls on or off. PUT /integrations/home-assistant */
  'homeAssistant.update': {
    type: 'mutation';
    input: {
      /** Turning them off also ends `unlocking` */
      controls: boolean;
      /** Also let them unlock a car and open its charge port */
      unlocking: boolean;
      /** Who they act as. Default: as before, or else the caller */
      user_id?: number;
    };
    output: HomeAssistant;
  };
  /** Tell whether TeslaMate's phone apps can connect. GET /integrations/teslamate-api */
  'teslamateApi.get': {
    type: 'query';
    input: Record<string, never>;
    output: TeslamateApi;
  };
  /** Let TeslaMate's phone apps connect, or stop them. PUT /integrations/teslamate-api */
  'teslamateApi.update': {
    type: 'mutation';
    input: {
      enabled: boolean;
    };
    output: TeslamateApi;
  };
  /** List your vehicles' ids in TeslaMate's topics. GET /integrations/teslamate-ids */
  'teslamateIds.list': {
    type: 'query';
    input: Record<string, never>;
    output: Array<TeslamateId>;
  };
  /** Choose whether a vehicle keeps its id from TeslaMate in TeslaMate's topics. PUT /vehicles/{vehicle_id}/teslamate-id */
  'teslamateIds.set': {
    type: 'mutation';
    input: {
      vehicle_id: number;
      /** Use its id from TeslaMate, or else go back to Voltrail's */
      keep: boolean;
      /** The id to keep, in place of the imported one */
      id?: number;
    };
    output: TeslamateId;
  };
  /** Show your steps of the set-up. GET /setup */
  'setup.status': {
    type: 'query';
    input: Record<string, never>;
    output: SetupStatus;
  };
  /** Choose between your own Tesla application and a relay. PUT /setup/way */
  'setup.chooseWay': {
    type: 'mutation';
    input: {
      way: ("own" | "relay");
    };
    output: SetupStatus;
  };
  /** Check your Tesla application's client ID and secret, and store them. PUT /setup/application */
  'setup.saveApplication': {
    type: 'mutation';
    input: {
      /** Default: the one in use */
      client_id?: string;
      /** Default: the one in use */
      client_secret?: string;
      /** Tesla keeps applications and accounts in China apart */
      china?: boolean;
    };
    output: SetupStatus;
  };
  /** Make a key if there is none, and register the domain with Tesla. POST /setup/register */
  'setup.register': {
    type: 'mutation';
    input: Record<string, never>;
    output: SetupStatus;
  };
  /** Get the sealing key, to keep apart from your backups. POST /setup/sealing-key */
  'setup.saveSealingKey': {
    type: 'mutation';
    input: Record<string, never>;
    output: SealingKey;
  };
  /** Fetch your account's vehicles, registering in its region if need be. POST /setup/cars */
  'setup.findCars': {
    type: 'mutation';
    input: {
      /** Deleted vehicles come back */
      revive?: boolean;
    };
    output: SetupStatus;
  };
  /** Accept streaming's cost, for one vehicle or for all of yours that were never asked. POST /setup/streaming */
  'setup.startStreaming': {
    type: 'mutation';
    input: {
      vehicle_id?: number;
    };
    output: SetupStatus;
  };
}
