package images

import "github.com/sccheck/sccheck/model"

// ImageHolder maps agents to images of them. An agent that it knows nothing of has the empty image.
type ImageHolder struct {
	AwareOf map[model.AgentID]Image
}

// Invariant is that each image is a valid one, holds only what concerns the agent that it represents, and has the
// utterances that adopted and discharged its commitments.
func (h ImageHolder) Invariant() bool {
	for agent, image := range h.AwareOf {
		if !image.Invariant() || !image.concerns(agent) || !image.grounded() {
			return false
		}
	}
	return true
}

// Agent is an image holder with an identity. Among its images is one of itself.
type Agent struct {
	Self model.AgentID
	ImageHolder
}

// NewAgent makes an agent from its images of its peers, each under the peer's name. Its image of itself is their
// union, since it takes part in all that it witnesses.
func NewAgent(self model.AgentID, peers []model.AgentID, imageOf func(peer model.AgentID) Image) Agent {
	awareOf := make(map[model.AgentID]Image, len(peers)+1)
	var own Image
	for _, peer := range peers {
		image := imageOf(peer)
		awareOf[peer] = image
		own.Witnessed = append(own.Witnessed, image.Witnessed...)
		own.Commitments = append(own.Commitments, image.Commitments...)
	}
	awareOf[self] = own
	return Agent{Self: self, ImageHolder: ImageHolder{AwareOf: awareOf}}
}

// Invariant is that of an image holder, and that the agent's images hold only what concerns the agent itself.
func (a Agent) Invariant() bool {
	for _, image := range a.AwareOf {
		if !image.concerns(a.Self) {
			return false
		}
	}
	return a.ImageHolder.Invariant()
}
