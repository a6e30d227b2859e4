# A Slack app for Legajo. At api.slack.com/apps, create an app from this manifest and install it: that gives
# the bot token (xoxb-…). Under Basic Information, add an app-level token (xapp-…) with connections:write.
display_information:
  name: Legajo
features:
  bot_user:
    display_name: Legajo
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot: ["im:history", "chat:write", "files:read", "files:write"]
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events: [message.im]
  token_rotation_enabled: false
