// The twelve largest topics, each with its three leading papers. Double-click a topic for more.
MATCH (topic:FieldrankTopic) WHERE coalesce(topic.field, '') = coalesce($field, '') AND topic.id <= 12
CALL (topic) {
  MATCH (p:Paper)-[link:IN_TOPIC]->(topic) WHERE p.`influence` IS NOT NULL AND p.listed
  RETURN p, link ORDER BY p.`influence` DESC, p.id LIMIT 3
}
RETURN topic, link, p
