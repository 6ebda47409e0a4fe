from restyle.privacy import disable_telemetry

disable_telemetry()
