package model

import (
	"fmt"
	"net/http"
	"strings"
)

func readGemini(body object) []Message {
	instruction, _ := body["systemInstruction"].(object)
	messages := []Message{{"system", textOf(instruction["parts"])}}
	for _, content := range objects(body["contents"]) {
		for _, part := range objects(content["parts"]) {
			if result, ok := part["functionResponse"].(object); ok {
				messages = append(messages, Message{"tool", fmt.Sprint(result["response"])})
			}
		}
		role := strings.Replace(textOf(content["role"]), "model", "assistant", 1)
		messages = append(messages, Message{role, textOf(content["parts"])})
	}
	return messages
}

func geminiReply(answer Answer) object {
	part := object{"text": answer.Text}
	if answer.Tool != "" {
		part = object{"functionCall": object{"name": answer.Tool, "args": answer.Args}}
	}
	tokens := max(answer.Tokens, 1)
	return object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}},
			"finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1},
	}
}

func streamGemini(w http.ResponseWriter, answer Answer, _ object) { send(w, geminiReply(answer)) }

func writeGemini(w http.ResponseWriter, answer Answer, _ object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(geminiReply(answer)))
}
