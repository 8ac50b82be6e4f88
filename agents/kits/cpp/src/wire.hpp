// From the contract's flat lists to the types of dominoes.hpp.
#pragma once

#include "boneyard/dominoes/v1/dominoes.pb.h"
#include "dominoes.hpp"

// Throws std::invalid_argument if the lists do not fit together.
dominoes::Observation read_observation(const boneyard::dominoes::v1::Observation& wire);
