#pragma once

// MPI itself: starting and ending it, and making sure that the ranks agree.

#include <mpi.h>

#include <exception>
#include <functional>
#include <string>

#include "vkfuse/distributed.hpp"

namespace vkfuse::distributed {

struct World {
  MPI_Comm ranks = MPI_COMM_NULL;  ///< Our own copy, so that the program may use MPI too.
  int rank = 0;
  int size = 1;
  int local_rank = 0;
  MPI_Op least = MPI_OP_NULL;  ///< Of floats. MPI's own may drop a NaN.
  MPI_Op greatest = MPI_OP_NULL;
};

const World& world();

/// Throws on every rank unless they all give the same description of their call. Any message after that is
/// one that the others expect, where a mismatch in MPI itself would hang or corrupt memory.
void agree(const std::string& call);

/// `prepare`, and then `agree`. A rank that fails in it tells the others: if it went on alone, they would
/// take its next call for this one.
void prepare_and_agree(const std::string& call, const std::function<void()>& prepare);

/// Throws on every rank if any has a `failure` in its `work`: on that one, the failure itself.
void agree_on_success(const std::string& work, const std::exception_ptr& failure);

/// Such as "float32[2, 3]".
std::string describe(DType dtype, const Shape& shape);

/// Of any type but the 16-bit floats and bool.
MPI_Datatype mpi_type(DType dtype);
MPI_Op mpi_operation(Reduce how, DType dtype);
/// MPI counts in ints.
int mpi_count(const char* name, std::int64_t count);

}  // namespace vkfuse::distributed
