"""The assistant's LangGraph graph: the supervisor, the offline planner, and a thread's turns and memory."""
