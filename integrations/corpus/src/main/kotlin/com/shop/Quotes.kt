package com.shop

import dev.mayfly.spring.CacheLifetime
import dev.mayfly.spring.CacheTags
import dev.mayfly.spring.InvalidateTags
import java.util.concurrent.CompletableFuture
import java.util.concurrent.Executor
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.future.future
import kotlinx.coroutines.yield
import org.springframework.cache.annotation.CacheConfig
import org.springframework.cache.annotation.CacheEvict
import org.springframework.cache.annotation.CachePut
import org.springframework.cache.annotation.Cacheable

/** Cached functions that suspend. Each returns the quote that it is given. */
@CacheConfig(cacheNames = ["quotes"])
open class Quotes {
  @Cacheable(key = "#id")
  @CacheLifetime("1h")
  @CacheTags("'quote:' + #result")
  open suspend fun find(id: Int, quote: String?): String? {
    yield()
    return quote
  }

  @Cacheable(key = "#id", sync = true)
  open suspend fun findOnce(id: Int, quote: String?): String? = quote

  @Cacheable(key = "#id")
  open suspend fun stream(id: Int, quote: String): Flow<String> = flowOf(quote, quote)

  @CachePut(key = "#id") open suspend fun save(id: Int, quote: String): String = quote

  @CacheEvict open suspend fun delete(id: Int) {}

  @InvalidateTags(tags = ["'quote:' + #quote"]) open suspend fun withdraw(quote: String) {}
}

/** Calls [Quotes] from coroutines on one executor, for Java. */
class QuoteDesk(private val quotes: Quotes, loop: Executor) {
  private val dispatcher = loop.asCoroutineDispatcher()

  private fun <T> start(call: suspend () -> T): CompletableFuture<T> =
      CoroutineScope(dispatcher).future { call() }

  fun find(id: Int, quote: String?) = start { quotes.find(id, quote) }

  fun findOnce(id: Int, quote: String?) = start { quotes.findOnce(id, quote) }

  fun stream(id: Int, quote: String) = start { quotes.stream(id, quote).toList() }

  fun save(id: Int, quote: String) = start { quotes.save(id, quote) }

  fun delete(id: Int) = start { quotes.delete(id) }

  fun withdraw(quote: String) = start { quotes.withdraw(quote) }
}
