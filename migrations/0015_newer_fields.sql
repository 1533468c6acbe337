-- These fields were unknown, and so were stored as sent, in kWh and mph. Their names now promise SI, so the old
-- readings move to names of their own. Naming the vehicles lets both statements use the primary key.
update signals set field = field || '.as_sent'
where vehicle_id = any(array(select id from vehicles)) and field in (
  'LifetimeEnergyChargedKwh', 'NominalFullPackEnergyKwh', 'MaxSpeedToReachDestinationMph', 'SemiCruiseSpeedLimitMph');

update signal_chunks set field = field || '.as_sent'
where vehicle_id = any(array(select id from vehicles)) and field in (
  'LifetimeEnergyChargedKwh', 'NominalFullPackEnergyKwh', 'MaxSpeedToReachDestinationMph', 'SemiCruiseSpeedLimitMph');
