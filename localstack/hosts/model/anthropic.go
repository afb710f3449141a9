package model

import (
	"crypto/rand"
	"net/http"
)

func readAnthropic(body object) []Message {
	messages := []Message{{"system", textOf(body["system"])}}
	for _, m := range objects(body["messages"]) {
		for _, part := range objects(m["content"]) {
			if part["type"] == "tool_result" {
				messages = append(messages, Message{"tool", textOf(part["content"])})
			}
		}
		messages = append(messages, Message{textOf(m["role"]), textOf(m["content"])})
	}
	return messages
}

func writeAnthropic(w http.ResponseWriter, answer Answer, body object) {
	block, stop := object{"type": "text", "text": ""}, "end_turn"
	delta := object{"type": "text_delta", "text": answer.Text}
	if answer.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": answer.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(answer.Args)}, "tool_use"
	}
	usage := object{"input_tokens": max(answer.Tokens, 1), "output_tokens": 1}
	message := object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": body["model"], "content": []any{},
		"usage": usage,
	}
	send(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	)
}
