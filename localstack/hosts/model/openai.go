package model

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
)

func readChat(body object) (messages []Message) {
	for _, m := range objects(body["messages"]) {
		messages = append(messages, Message{textOf(m["role"]), textOf(m["content"])})
	}
	return messages
}

func writeChat(w http.ResponseWriter, answer Answer, _ object) {
	delta, finish := object{"role": "assistant", "content": answer.Text}, "stop"
	if answer.Tool != "" {
		function := object{"name": answer.Tool, "arguments": encode(answer.Args)}
		delta["tool_calls"] = []object{{"index": 0, "id": "call" + rand.Text(), "type": "function",
			"function": function}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		return object{"id": "scripted", "object": "chat.completion.chunk", "model": "m", "choices": []object{choice}}
	}
	last := chunk(object{"index": 0, "delta": object{}, "finish_reason": finish})
	if answer.Tokens > 0 {
		last["usage"] = object{
			"prompt_tokens": answer.Tokens, "completion_tokens": 1, "total_tokens": answer.Tokens + 1,
		}
	}
	send(w, chunk(object{"index": 0, "delta": delta}), last)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func readResponses(body object) []Message {
	messages := []Message{{"system", textOf(body["instructions"])}}
	for _, item := range objects(body["input"]) {
		switch role := textOf(item["role"]); {
		case strings.HasSuffix(textOf(item["type"]), "_output"):
			messages = append(messages, Message{"tool", textOf(item["output"])})
		case role == "developer":
			messages = append(messages, Message{"system", textOf(item["content"])})
		case role != "":
			messages = append(messages, Message{role, textOf(item["content"])})
		}
	}
	return messages
}

func writeResponses(w http.ResponseWriter, answer Answer, body object) {
	id := rand.Text()
	item := object{
		"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": answer.Text}},
	}
	switch {
	case answer.Input != "":
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": answer.Tool, "input": answer.Input}
	case answer.Tool != "":
		item = object{
			"type": "function_call", "call_id": "call_" + id, "name": answer.Tool, "arguments": encode(answer.Args),
		}
	}
	item["id"], item["status"] = "item_"+id, "completed"
	if answer.Namespace != "" {
		item["namespace"] = answer.Namespace
	}
	tokens := max(answer.Tokens, 1)
	response := func(status string, output ...object) object {
		return object{
			"id": "resp_" + id, "object": "response", "model": body["model"], "status": status,
			"output": append([]object{}, output...),
			"usage":  object{"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1},
		}
	}
	send(w,
		object{"type": "response.created", "response": response("in_progress")},
		object{"type": "response.output_item.added", "output_index": 0, "item": item},
		object{"type": "response.output_item.done", "output_index": 0, "item": item},
		object{"type": "response.completed", "response": response("completed", item)},
	)
}
